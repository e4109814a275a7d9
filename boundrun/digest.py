"""Turns a run's output into its result: the summary, boundrun's notes and the closing line, within the budget."""

from __future__ import annotations

from boundrun.closing import closing_line
from boundrun.errors import reason
from boundrun.result import Result
from boundrun.summary.plain import SHORT_BYTES, last_lines, whole
from boundrun.summary.text import fit, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from boundrun.settings import Settings
    from boundrun.store.record import Record
    from boundrun.summary.analysis import Analysis

    Source = Callable[[], Iterable[bytes]]

_NOTE_BYTES = 400


class Job:
    """A run on its way to a result."""

    def __init__(self, record: Record, settings: Settings, with_causes: bool = False) -> None:
        self.record = record
        self.settings = settings
        self.with_causes = with_causes
        self.notes: list[str] = []
        self.spent = 0  # bytes of the budget that progress notes have taken
        self.cut_short = False
        self.baseline: Source | None = None  # the output of a run that passed
        self.wide = False  # `show` fills its room; a run prints as little as it can


def digest(job: Job, source: Source) -> Result:
    record, settings = job.record, job.settings
    job.notes += [f"setting ignored: {problem}" for problem in settings.problems]
    short = b"".join(source()) if record.bytes <= SHORT_BYTES else None
    body = None if short is None else whole(short, settings.redact)
    causes = []
    if body is not None:
        record.lines = body.lines
    if body is None or job.with_causes or len(body.text.encode()) > _room(job, is_whole=True):
        try:
            from boundrun.summary.compose import compose

            analysis = analyse_run(job, source)
            record.lines = analysis.lines.total
            body = compose(analysis, *body_rooms(job), wide=job.wide)
            causes = analysis.cause_list() if job.with_causes else []
        except Exception as error:  # our failure must not become the command's
            job.notes.append(f"only the last lines are shown, since the summary failed ({reason(error)})")
            record.lines = record.bytes  # as many digits as the count can have, while the room is worked out
            body = last_lines(source(), _room(job, is_whole=False), settings.redact)
            record.lines = body.lines
    silent = settings.quiet and body.whole and not (record.stopped or record.signal)
    closing = "" if silent else closing_line(record, body.shown, body.whole, settings.budget_bytes)
    return Result(
        id=record.id or None,
        argv=[printable(word, redact=True) for word in record.argv] if settings.redact else record.argv,
        exit=record.exit,
        signal=record.signal,
        duration_s=record.duration_s,
        log=record.log if record.id else None,
        lines=record.lines,
        bytes=record.bytes,
        summary=body.text + _notes(job) + closing,
        causes=causes,
    )


def analyse_run(job: Job, source: Source) -> Analysis:
    from boundrun.catalogue import Catalogue
    from boundrun.summary.analysis import analyse

    record = job.record
    catalogue = Catalogue(job.settings, record.argv, record.handler)
    while True:
        analysis = analyse(
            source(),
            catalogue,
            exit=record.exit,
            cut_short=job.cut_short,
            redact=job.settings.redact,
            baseline=job.baseline and job.baseline(),
        )
        if not catalogue.drop_runaways():
            break
    job.notes += catalogue.problems + analysis.notes
    return analysis


def body_rooms(job: Job) -> tuple[int, int]:
    """For a part of the output, and for all of it."""
    return _room(job, is_whole=False), _room(job, is_whole=True)


def _room(job: Job, is_whole: bool) -> int:
    """What the budget leaves for the command's own lines."""
    budget = job.settings.budget_bytes
    closing = closing_line(job.record, job.record.lines, is_whole, budget)
    return budget - job.spent - len((_notes(job) + closing).encode())


def _notes(job: Job) -> str:
    """boundrun's notes, the first ones first, in at most three eighths of the budget."""
    room, text = job.settings.budget_bytes * 3 // 8 - job.spent // 2, ""
    for note in job.notes:
        if room < 40:
            break
        line = fit(f"[boundrun] {printable(note, job.settings.redact)}", min(room, _NOTE_BYTES) - 1) + "\n"
        text += line
        room -= len(line.encode())
    return text
