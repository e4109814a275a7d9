"""Runs a command that was handed to boundrun, or takes in a log, and gives its result."""

from __future__ import annotations

import time

from boundrun.capture import explain_failure, spawn
from boundrun.runner.digest import Output, digest
from boundrun.runner.ending import OpenRun, baseline_of, end, open_run, taken_in
from boundrun.runner.result import Result, result_of
from boundrun.store import ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from boundrun.base.settings import Settings
    from boundrun.capture import Signals
    from boundrun.runner.digest import Source
    from boundrun.store.record import Record

_FIRST_NOTE_S = 5.0


class Ended:
    """`received` is the last signal that boundrun itself got, or 0. `spare_bytes` are left of the budget."""

    def __init__(self, result: Result, settings: Settings, spent: int = 0, received: int = 0) -> None:
        self.result, self.received = result, received
        self.spare_bytes = settings.budget_bytes - spent - len(result.summary.encode())
        self.run: OpenRun | None = None
        self.baseline = 0

    def count(self, printed: int, to_a_model: bool) -> None:
        """Enters the run in the ledger, once the caller has `printed` its part."""
        if self.run is None or not self.run.record.id:
            return
        record, printed = self.run.record, self.run.printed + printed
        kind, baseline = (ledger.RUN, self.baseline) if to_a_model else (ledger.UNCLAIMED, printed)
        ledger.note(kind, record, self.run.sink.seen, baseline, printed)
        if printed != record.printed_bytes:
            record.printed_bytes = printed
            try:
                record.save()
            except OSError:  # the run has its record, but for this one figure
                pass


def run(
    record: Record,
    settings: Settings,
    signals: Signals,
    *,
    with_causes: bool,
    pty: bool = False,
    tee: bool = False,
    own_process: bool = False,
) -> Ended:
    has_deadline = bool(settings.timeout or settings.idle_timeout)
    record.started = time.time()
    try:
        child = spawn(record.argv, pty=pty, has_deadline=has_deadline, own_process=own_process)
    except OSError as error:
        record.exit, why = explain_failure(record.argv, error)
        record.finished, record.duration_s = True, 0.0
        return Ended(result_of(record, digest(Output(record, settings, list, [why])), settings.redact), settings)
    signals.command_started()
    from boundrun.capture import Supervisor  # loaded while the command starts

    opened = open_run(record, settings)
    opened.counts_itself, copy = True, None
    if tee:
        from boundrun.capture.tee import Tee

        opened.sink.copy_to(copy := Tee(settings.redact))
    progress = None

    def on_time(seconds: float) -> float:
        nonlocal progress
        if seconds < _FIRST_NOTE_S:
            return _FIRST_NOTE_S
        from boundrun.runner.progress import Progress

        progress = progress or Progress(opened, enabled=settings.progress and not tee)
        return progress.on_time(seconds)

    with opened.sink:
        outcome = Supervisor(child, opened.sink, signals, settings.timeout, settings.idle_timeout).wait(on_time)
        notes, spent = progress.finish() if progress else ([], 0)
        opened.printed = spent + (copy.sent if copy else 0)
        told = end(
            opened,
            outcome,
            lambda output, earlier: digest(output, with_causes=with_causes, hindsight=earlier),
            notes,
            spent,
        )
    ended = Ended(result_of(record, told, settings.redact), settings, spent, outcome.received)
    # What was streamed went by as it would have without us, so the summary came on top of it.
    ended.run, ended.baseline = opened, copy.sent if copy else baseline_of(opened, bool(record.exit))
    return ended


def take_in(
    record: Record,
    settings: Settings,
    chunks: Iterable[bytes],
    *,
    with_causes: bool = False,
    baseline: Source | None = None,
) -> Ended:
    """Store a log that exists already as a run, and summarise it."""
    opened = taken_in(record, settings, chunks)
    opened.counts_itself = True
    with opened.sink:
        told = end(opened, None, lambda output, _: digest(output, with_causes=with_causes, baseline=baseline))
    ended = Ended(result_of(record, told, settings.redact), settings)
    # The log might have been printed with its status or without.
    ended.run, ended.baseline = opened, min(baseline_of(opened, failed) for failed in (False, bool(record.exit)))
    return ended
