"""Turns a run's output into its result: the summary, boundrun's notes and the closing line, within the budget."""

from __future__ import annotations

from boundrun.closing import closing_line
from boundrun.errors import reason
from boundrun.summary.plain import SHORT_BYTES, Body, last_lines, whole
from boundrun.summary.text import fit, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from boundrun.history.hindsight import Hindsight
    from boundrun.settings import Settings
    from boundrun.store.record import Record
    from boundrun.summary.analysis import Analysis

    Source = Callable[[], Iterable[bytes]]

_NOTE_BYTES = 400


class Result:
    """The attributes are the keys of `--json`. `str(result)` is the summary."""

    id: str | None  # None if the log was not stored
    argv: list[str]
    exit: int | None  # None for a log whose status nobody gave
    signal: str | None
    duration_s: float | None
    log: str | None
    lines: int
    bytes: int
    summary: str
    causes: list[dict[str, Any]]

    def __init__(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def as_dict(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return f"Result(id={self.id!r}, argv={self.argv!r}, exit={self.exit!r}, lines={self.lines})"


class Job:
    """A run on its way to a result."""

    def __init__(self, record: Record, settings: Settings, with_causes: bool = False) -> None:
        self.record = record
        self.settings = settings
        self.with_causes = with_causes
        self.notes: list[str] = []
        self.spent = 0  # bytes of the budget that progress notes have taken
        self.compare = False  # with earlier runs of the command
        self.baseline: Source | None = None  # the output of a run that passed
        self.wide = False  # `show` fills its room; a run prints as little as it can
        self.terse = False  # the reader has had this failure twice already
        self.analysis: Analysis | None = None  # once there is one
        self.is_whole = False
        self.needless_rerun_of: Record | None = None  # the last run, if git shows that nothing has changed since
        self.causes: list[dict[str, Any]] = []


def digest(job: Job, source: Source) -> Result:
    record, settings = job.record, job.settings
    job.notes += [f"setting ignored: {problem}" for problem in settings.problems]
    try:
        body = _body(job, source)
    except Exception as error:  # our failure must not become the command's
        job.notes.insert(0, f"only the last lines are shown, since the summary failed ({reason(error)})")
        record.lines = record.bytes  # as many digits as the count can have, while the room is worked out
        body = last_lines(source(), _room(job, is_whole=False), settings.redact)
    record.lines, job.is_whole = body.lines, body.whole
    silent = settings.quiet and body.whole and not (record.stopped or record.signal)
    return Result(
        id=record.id or None,
        argv=[printable(word, redact=True) for word in record.argv] if settings.redact else record.argv,
        exit=record.exit,
        signal=record.signal,
        duration_s=record.duration_s,
        log=record.log if record.id else None,
        lines=record.lines,
        bytes=record.bytes,
        summary=body.text + _notes(job) + ("" if silent else _closing(job, body.shown, body.whole)),
        causes=job.causes,
    )


def _body(job: Job, source: Source) -> Body:
    record = job.record
    short = whole(b"".join(source()), job.settings.redact) if record.bytes <= SHORT_BYTES else None
    hindsight = _hindsight(job) if not (short and record.passed) else None
    try:
        if short and not job.with_causes and not (hindsight and hindsight.previous):
            record.lines = short.lines
            if len(short.text.encode()) <= _room(job, is_whole=True):
                return short
        from boundrun.summary.compose import compose

        job.analysis = analysis = analyse_run(job, source)
        record.lines = analysis.lines.total
        if job.with_causes:
            job.causes = analysis.cause_list()
        record.cause_ranges = [analysis.range_of(cause) for cause in analysis.listed_causes()]
        if hindsight:
            _review(job, hindsight, analysis)
        return compose(analysis, *body_rooms(job), wide=job.wide, terse=job.terse)
    finally:
        if hindsight:
            hindsight.finish()
            if hindsight.previous and record.tree and hindsight.previous.tree == record.tree:
                job.needless_rerun_of = hindsight.previous


def _hindsight(job: Job) -> Hindsight | None:
    if not (job.compare and job.record.id):
        return None
    from boundrun.history.hindsight import Hindsight

    hindsight = Hindsight(job.record, job.settings)
    if hindsight.has_baseline:
        job.baseline = hindsight.baseline
    return hindsight


def _review(job: Job, hindsight: Hindsight, analysis: Analysis) -> None:
    try:
        hindsight.review(analysis)
    except Exception:  # whatever is wrong with an earlier run, it only means no comparison
        return
    job.notes += hindsight.notes
    job.terse = hindsight.is_loop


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
            cut_short=record.cut_short or not record.finished,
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
    ours = _notes(job) + _closing(job, job.record.lines, is_whole)
    return job.settings.budget_bytes - job.spent - len(ours.encode())


def _closing(job: Job, shown: int, is_whole: bool) -> str:
    # In a small budget the evidence needs the room of the log's path.
    return closing_line(job.record, shown, is_whole, 0 if job.terse else job.settings.budget_bytes // 16)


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
