"""Automatic mode's decisions. Nobody asked for it, so whatever is in doubt arrives untouched."""

from __future__ import annotations

import os

from boundrun.base.settings import Settings, is_off
from boundrun.base.shell import Command, as_argv, commands_in, commands_of
from boundrun.capture.supervise import Outcome
from boundrun.runner.digest import Digest, Output, digest
from boundrun.runner.ending import OpenRun, end, taken_in
from boundrun.store.record import Record
from boundrun.summary.plain import SHORT_BYTES
from boundrun.wrap.recognise import asks_for_content, is_a_tools_report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from boundrun.history.hindsight import Hindsight
    from boundrun.hosts.events import Finished

_OURS = ("boundrun", "br")
_STARTERS = ("uv", "uvx", "pipx", "poetry", "pdm", "timeout", "nice", "sudo", "xargs", "python")


def settings_for(argv: list[str], folder: str | None = None) -> Settings | None:
    """None for a command that is to be left alone."""
    settings = Settings(folder=folder)
    if not settings.routes_act or opts_out(argv, settings):
        return None
    return settings.but(quiet=False)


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


def summary_of_finished(host: str, call: Finished) -> str | None:
    """For hosts that run the command themselves and hand us its output."""
    argv = as_argv(call.command)
    if (settings := settings_for(argv, call.folder)) is None:
        return None
    chunks, note, is_watched = call.chunks, bytearray(), "|" in call.command and has_watched_pipeline(call.command)
    if is_watched:
        chunks = _without_note(chunks, note)
    run = taken_in(Record(argv=argv, host=host, conversation=call.conversation), settings, chunks)
    run.is_automatic = True
    with run.sink:
        may_replace = run.sink.seen <= SHORT_BYTES or call.may_replace()  # asking would cost more than a short run
        summary = conclude(run, Outcome(call.exit), may_replace, spent=len(note), is_watched=is_watched)
    return summary and summary + note.decode(errors="replace")


def has_watched_pipeline(command: str) -> bool:
    from boundrun.wrap.pipes import Shape

    return bool(Shape(command).watched)


def _without_note(chunks: Iterable[bytes], note: bytearray) -> Iterator[bytes]:
    """The note on the pipelines, which ends the output, is put into `note`."""
    from boundrun.wrap.note import MOST_BYTES, OPENING

    held = b""
    for chunk in chunks:
        held += chunk
        yield held[: -2 * MOST_BYTES]
        held = held[-2 * MOST_BYTES :]
    output, opening, rest = held.partition(b"\n" + OPENING.encode())
    note += opening[1:] + rest
    yield output + opening[:1]


def conclude(
    run: OpenRun,
    outcome: Outcome,
    may_replace: bool = True,
    notes: Sequence[str] = (),
    spent: int = 0,
    is_watched: bool = False,
) -> str | None:
    """Ends the run. Returns the summary, or None if the output is to arrive as it is.

    What the agent has filtered itself `is_watched`. It is replaced only if the host would cut it, and its runs are
    those of its pipelines.
    """

    def tell(output: Output, hindsight: Hindsight | None) -> Digest | None:
        record, settings, sink = run.record, run.settings, run.sink
        is_short, has_log = sink.seen <= SHORT_BYTES, bool(record.id) and not sink.failure
        is_cut = may_replace and not is_short and _is_better_than_the_cut(run, has_log)
        may_be_a_report = may_replace and not is_watched and settings.summarize_tools and has_log
        is_worth_reading = (may_be_a_report and not is_short) or (hindsight and output.says())
        if not is_cut and (not is_worth_reading or asks_for_content(record.argv, settings)):
            return None
        told = digest(output, hindsight=hindsight)  # the project's failures are followed, whatever is delivered
        review = hindsight and hindsight.reviewed
        is_better = (review and review.goes_beyond) if is_short else is_a_tools_report(told)
        return told if is_cut or (may_be_a_report and is_better) else None

    run.record.exit = outcome.exit
    told = end(run, None if is_watched else outcome, tell, notes, spent)
    return told.text if told else None


def _is_better_than_the_cut(run: OpenRun, has_log: bool) -> bool:
    """Without a log, a summary would take away the copy that the host would have kept."""
    cut, failed, sink = run.cut(), bool(run.record.exit), run.sink
    if not cut or not (run.settings.summarize_cut or sink.dropped) or (cut.leaves_copy(failed) and not has_log):
        return False
    return cut.takes_from(failed, sink.seen, sink.chunks)
