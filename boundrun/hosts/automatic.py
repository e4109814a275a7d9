"""Automatic mode's decisions. Nobody asked for it, so whatever is in doubt arrives untouched."""

from __future__ import annotations

import os

from boundrun import runner
from boundrun.digest import Job, digest
from boundrun.history.earlier import previous_run
from boundrun.identity import cut_of, would_cut
from boundrun.settings import BYTES_PER_TOKEN, Settings, is_off
from boundrun.shell import Command, commands_in, commands_of
from boundrun.store.record import Record
from boundrun.store.retention import discard
from boundrun.summary.plain import SHORT_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from boundrun.capture.sink import Sink

TOOL_KINDS = ("test", "build", "lint", "install", "runner")
_OURS = ("boundrun", "br")
_STARTERS = ("uv", "uvx", "pipx", "poetry", "pdm", "timeout", "nice", "sudo", "xargs", "python")
_BELOW_THE_CUT = 1000


def new_job(host: str, conversation: str | None, argv: list[str], folder: str | None = None) -> Job | None:
    """None for a command that is to be left alone."""
    settings = Settings(folder=folder)
    if not settings.routes_act or opts_out(argv, settings):
        return None
    settings.budget = min(settings.budget, ((cut_of(host, failed=True) or 0) - _BELOW_THE_CUT) // BYTES_PER_TOKEN)
    settings.quiet = False
    return Job(Record(argv=argv, host=host, conversation=conversation), settings)


def opts_out(argv: list[str], settings: Settings) -> bool:
    return any(_opts_out(command, settings) for command in commands_of(argv))


def _opts_out(command: Command, settings: Settings) -> bool:
    words = [command.program, *command.words[1:]]
    assignments = command.variables + words * (command.program == "export")
    if any(word.startswith("BOUNDRUN=") and is_off(word[9:]) for word in assignments):
        return True
    if command.program in _OURS or (
        command.program.startswith(_STARTERS) and "boundrun" in map(os.path.basename, words)
    ):
        return True
    skipped = ([one.program, *one.words[1:]] for entry in settings.skip for one in commands_in(entry)[:1])
    return any(words[: len(start)] == start for start in skipped)


def summary_of_captured(job: Job, chunks: Iterable[bytes]) -> str | None:
    """For hosts that run the command themselves and hand us its output."""
    job.compare = job.settings.compare
    job.record.passed = job.record.exit == 0
    return conclude(job, runner.stored(job, chunks))


def conclude(job: Job, sink: Sink) -> str | None:
    """The summary, or None if the output is to arrive as it is. Closes the run, or forgets it if it is of no use."""
    record = job.record
    runner.close_capture(job, sink)
    summary = _summary(job, sink) if sink.seen > SHORT_BYTES else None
    if summary is None:
        record.untouched, record.lines = True, sum(chunk.count(b"\n") for chunk in sink.chunks())
    # A failure may be asked for later, and a rerun that passed ends a streak of failures.
    is_needed = summary or (record.exit and sink.seen) or (job.settings.compare and previous_run(record))
    try:
        if record.id and not is_needed:
            discard(record)
        elif record.id:
            runner.save(job, sink, job.spent + len(summary.encode()) if summary else sink.seen)
    except OSError:  # the output is at hand whatever the store does
        pass
    return summary


def _summary(job: Job, sink: Sink) -> str | None:
    record, settings = job.record, job.settings
    lines = sum(chunk.count(b"\n") for chunk in sink.chunks()) if record.host == "opencode" else 0
    is_cut = bool(sink.dropped) or (
        settings.summarize_cut and would_cut(record.host, bool(record.exit), sink.seen, lines)
    )
    has_way_back = bool(record.id) and not sink.failure
    if not is_cut and not (settings.summarize_tools and has_way_back and not asks_for_content(job)):
        return None
    summary = digest(job, sink.chunks).summary
    return summary if is_cut or is_a_tools_report(job) else None


def asks_for_content(job: Job) -> bool:
    """Known from the command alone, which spares every `cat` and `git diff` the analysis."""
    from boundrun.catalogue import Catalogue

    catalogue = Catalogue(job.settings, job.record.argv)
    return any(handler.kind == "content" and catalogue.is_asked_for(handler) for handler in catalogue.candidates(""))


def is_a_tools_report(job: Job) -> bool:
    """A build's warning in front of a program's own results does not make those a report."""
    analysis = job.analysis
    if analysis is None or job.is_whole:
        return False
    speakers = {*analysis.totals.values(), *(finding.handler for finding in analysis.findings)}
    if not analysis.is_recognised or not any(handler.kind in TOOL_KINDS for handler in speakers):
        return False
    texts = analysis.lines.texts
    unknown = sum(len(texts[index]) for index in analysis.loose.indexes)
    tests_ran = any(handler.kind == "test" for handler in analysis.totals.values())
    return tests_ran or unknown * 2 < sum(map(len, texts))
