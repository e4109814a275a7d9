"""A run's two ends in the store: its opening, and its outcome, summary, record and ledger."""

from __future__ import annotations

import os

from boundrun.base.settings import BYTES_PER_TOKEN, LEAST_BUDGET
from boundrun.capture.sink import Sink
from boundrun.hosts import identity
from boundrun.runner.digest import Output
from boundrun.store import ledger, summaries
from boundrun.store.create import create
from boundrun.store.retention import MEGABYTE, account, discard
from boundrun.summary.plain import SHORT_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import TypeVar

    from boundrun.base.settings import Settings
    from boundrun.capture.supervise import Outcome
    from boundrun.history.hindsight import Hindsight
    from boundrun.hosts.host import Cut
    from boundrun.runner.digest import Digest
    from boundrun.store.record import Record

    Told = TypeVar("Told", bound=Digest | None)


class OpenRun:
    """A run whose output is being taken.

    Before any summary its reader has got what we `printed`, and what we `passed_on` of the output. A caller that
    prints the summary in a form of its own `counts_itself`.
    """

    printed = passed_on = 0
    counts_itself = is_automatic = False

    def __init__(self, record: Record, settings: Settings, sink: Sink, notes: Sequence[str] = ()) -> None:
        self.record, self.settings, self.sink, self.notes = record, settings, sink, notes
        self._cut: Cut | None = None

    def cut(self) -> Cut | None:
        """The host's, as the user has set it."""
        self._cut = self._cut or identity.cut_in_force(self.record.host, self.settings.folder)
        return self._cut

    def fit_the_cut(self) -> None:
        """Lowers the budget to what the host lets through, unless it was chosen for a run that was asked for."""
        if (self.is_automatic or "budget" not in self.settings.origins) and (cut := self.cut()):
            fitting = max(cut.room(failed=True) // BYTES_PER_TOKEN, LEAST_BUDGET)
            self.settings = self.settings.but(budget=min(self.settings.budget, fitting))


def open_run(record: Record, settings: Settings) -> OpenRun:
    record.cwd, record.project, record.redact = settings.folder, settings.project, settings.redact
    if record.host is None:
        record.host, record.conversation = identity.current()
    fd, note = create(record, settings.log_folder(), apart=settings.is_the_projects("log_dir"))
    return OpenRun(record, settings, Sink(fd, int(settings.max_log_mb * MEGABYTE)), [note] * bool(note))


def taken_in(record: Record, settings: Settings, chunks: Iterable[bytes]) -> OpenRun:
    """For output that exists already."""
    run = open_run(record, settings)
    try:
        for chunk in chunks:
            run.sink.write(chunk)
    except Exception:
        if record.id:
            discard(record)
        raise
    run.sink.finish()
    return run


def end(
    run: OpenRun,
    outcome: Outcome | None,
    tell: Callable[[Output, Hindsight | None], Told],
    notes: Sequence[str] = (),
    spent: int = 0,
    knows_files: bool = True,
) -> Told:
    """Every run ends here. `tell` makes what the reader gets, or gives None if the output is to arrive as it is.

    Without an `outcome` it is a log from elsewhere, and is compared with no other. The log stays open for reading.
    `knows_files` says that the project's files are still as the command saw them.
    """
    if run.sink.seen > SHORT_BYTES and not run.record.piped:
        run.fit_the_cut()
    record, settings = run.record, run.settings
    first, last = _take_outcome(record, outcome) if outcome else ([], [])
    all_notes = [*first, *run.notes, *notes, *last, *_close_log(record, run.sink)]
    compares = bool(outcome and settings.compare and record.id)
    output, hindsight = Output(record, settings, run.sink.chunks, all_notes, spent), None
    is_short_pass = record.passed and record.bytes <= SHORT_BYTES
    if compares and (
        not is_short_pass or (output.says() and (output.says([b"fail"]) or _has_failures(record.project)))
    ):
        from boundrun.history.hindsight import Hindsight

        hindsight = Hindsight(record, settings, knows_files)
    told = tell(output, hindsight)
    if told is None and run.printed:
        ledger.note(ledger.EXTRA, record, printed=run.printed)
    try:
        rerun_of = hindsight.finish() if hindsight else None
        if record.id and told is None and not (outcome and _is_worth_keeping(run, compares)):
            discard(record)
        elif record.id:
            _save(run, told, rerun_of)
    except OSError:  # the record from the start still opens the log
        pass
    return told


def _has_failures(project: str) -> bool:
    from boundrun.store import known

    return known.exists(project)


def _take_outcome(record: Record, outcome: Outcome) -> tuple[list[str], list[str]]:
    """Returns the notes that go before all others, and those that go after."""
    record.exit, record.signal, record.stopped = outcome.exit, outcome.signal, outcome.stopped
    record.duration_s = None if outcome.duration_s is None else round(outcome.duration_s, 3)
    record.cut_short = bool(outcome.stopped or outcome.signal or outcome.received)
    record.passed = outcome.exit == 0 and not record.cut_short
    return (
        [f"still running when it was ended: {outcome.still_running}"] * bool(outcome.still_running),
        ["a background process lives on" + "; its output still goes to the log" * bool(record.id)]
        * outcome.left_behind,
    )


def _close_log(record: Record, sink: Sink) -> list[str]:
    record.finished, record.bytes = True, sink.size
    notes = []
    if sink.fd is not None and not os.path.exists(record.log):
        notes.append("the log was deleted while the command ran")
        record.id = ""
    elif sink.failure:
        notes.append(f"only the first {sink.stored:,} bytes of the log could be stored ({sink.failure})")
    if sink.dropped:
        notes.append(f"{sink.dropped:,} bytes from the middle were dropped: the log keeps its start and its end")
    return notes


def _is_worth_keeping(run: OpenRun, compares: bool) -> bool:
    """Of output that arrived as it was. A failure may be asked for later, and a pass ends a streak of failures."""
    from boundrun.history.earlier import previous_run

    has_failed = run.record.exit is not None and not run.record.passed
    return bool((has_failed and run.sink.seen) or (compares and previous_run(run.record)))


def _save(run: OpenRun, told: Digest | None, rerun_of: Record | None) -> None:
    record, sink = run.record, run.sink
    record.bytes = sink.stored
    if told is None:
        record.untouched, record.printed_bytes = True, sink.seen
        record.lines = sum(chunk.count(b"\n") for chunk in sink.chunks())
    else:
        record.lines, record.printed_bytes = told.lines, run.printed + run.passed_on + len(told.text.encode())
        if told.reading:
            record.cause_ranges = [cause["range"] for cause in told.reading.cause_list()]
    if told and record.piped:
        ledger.note(ledger.HIDDEN if told.was_hidden else ledger.PIPED, record, sink.seen, 0, record.printed_bytes)
    elif told and not run.counts_itself:
        ledger.note(ledger.RUN, record, sink.seen, baseline_of(run, bool(record.exit)), record.printed_bytes)
    if rerun_of:
        ledger.note(ledger.RERUN, rerun_of)
    record.save()
    account(record, run.settings.keep_days, run.settings.keep_mb)
    if told and told.text and not record.untouched:
        summaries.keep(record, told.text)


def baseline_of(run: OpenRun, failed: bool) -> int:
    """What the host would have delivered of the output."""
    cut = (run.sink.seen > SHORT_BYTES and run.cut()) or identity.LOWEST_CUT
    return cut.delivered(failed, run.sink.seen, run.record.lines)
