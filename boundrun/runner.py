"""One run from start to end: store, capture, summarise, account."""

from __future__ import annotations

import os

from boundrun import identity
from boundrun.capture.sink import Sink
from boundrun.capture.spawn import Child, adopt_orphans, explain_failure, spawn
from boundrun.digest import Job, digest
from boundrun.store import ledger
from boundrun.store.create import open_run
from boundrun.store.retention import MEGABYTE, account

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from boundrun.capture.signals import Signals
    from boundrun.capture.supervise import Outcome
    from boundrun.digest import Result

_FIRST_NOTE_S = 5.0


def run(
    job: Job, signals: Signals, *, pty: bool = False, tee: bool = False, own_process: bool = False
) -> tuple[Result, int]:
    """Returns the result, and the last signal that boundrun itself received, or 0."""
    record, settings = job.record, job.settings
    adopting = own_process and bool(settings.timeout or settings.idle_timeout) and adopt_orphans()
    try:
        child = _start(record.argv, pty)
    except OSError as error:
        record.exit, why = explain_failure(record.argv, error)
        record.finished, record.duration_s = True, 0.0
        job.notes.insert(0, why)
        return digest(job, list), 0
    from boundrun.capture.supervise import Supervisor  # loaded while the command starts

    child.adopting = adopting
    sink = open_sink(job)
    if tee:
        from boundrun.capture.tee import Tee

        sink.copy_to(Tee(settings.redact))
    progress = None

    def on_time(seconds: float) -> float:
        nonlocal progress
        if seconds < _FIRST_NOTE_S:
            return _FIRST_NOTE_S
        from boundrun.progress import Progress

        progress = progress or Progress(job, sink, enabled=settings.progress and not tee)
        return progress.on_time(seconds)

    supervisor = Supervisor(child, sink, signals, settings.timeout, settings.idle_timeout)
    outcome = supervisor.wait(on_time, int(settings.max_log_mb * MEGABYTE))
    if progress:
        progress.finish()
    note_outcome(job, outcome)
    return _conclude(job, sink), outcome.received


def take_in(job: Job, chunks: Iterable[bytes]) -> Result:
    """Store a log that exists already as a run, and summarise it."""
    return _conclude(job, stored(job, chunks))


def stored(job: Job, chunks: Iterable[bytes]) -> Sink:
    sink = open_sink(job)
    for chunk in chunks:
        sink.write(chunk)
    sink.finish()
    return sink


def _start(argv: list[str], pty: bool) -> Child:
    if not pty:
        return spawn(argv)
    from boundrun.capture.pty import spawn_on_terminal

    return spawn_on_terminal(argv)


def open_sink(job: Job) -> Sink:
    record, settings = job.record, job.settings
    record.cwd, record.project, record.redact = settings.folder, settings.project, settings.redact
    if record.host is None:
        record.host, record.conversation = identity.current()
    fd, note = open_run(record, settings.log_folder())
    if note:
        job.notes.append(note)
    return Sink(fd, int(settings.max_log_mb * MEGABYTE))


def note_outcome(job: Job, outcome: Outcome) -> None:
    record = job.record
    record.exit, record.signal, record.stopped = outcome.exit, outcome.signal, outcome.stopped
    record.duration_s = round(outcome.duration_s, 3)
    job.compare = job.settings.compare
    record.cut_short = bool(outcome.stopped or outcome.signal or outcome.received)
    record.passed = outcome.exit == 0 and not record.cut_short
    if outcome.still_running:
        job.notes.insert(0, f"still running when it was ended: {outcome.still_running}")
    if outcome.left_behind:
        job.notes.append("a background process lives on" + "; its output still goes to the log" * bool(record.id))


def close_capture(job: Job, sink: Sink) -> None:
    record = job.record
    record.finished, record.bytes = True, sink.size
    if sink.fd is not None and not os.path.exists(record.log):
        job.notes.append("the log was deleted while the command ran")
        record.id = ""
    elif sink.failure:
        job.notes.append(f"only the first {sink.stored:,} bytes of the log could be stored ({sink.failure})")
    if sink.dropped:
        job.notes.append(f"{sink.dropped:,} bytes from the middle were dropped: the log keeps its start and its end")


def save(job: Job, sink: Sink, printed_bytes: int) -> None:
    record = job.record
    record.bytes, record.printed_bytes = sink.stored, printed_bytes
    if not record.untouched:
        baseline = identity.delivered(record.host, bool(record.exit), sink.seen, record.lines)
        ledger.note(ledger.RUN, record, sink.seen, baseline, printed_bytes)
    if job.needless_rerun_of:
        ledger.note(ledger.RERUN, job.needless_rerun_of)
    record.save()
    account(record, job.settings.keep_days, job.settings.keep_mb)


def _conclude(job: Job, sink: Sink) -> Result:
    close_capture(job, sink)
    result = digest(job, sink.chunks)
    try:
        if job.record.id:
            save(job, sink, job.spent + len(result.summary.encode()))
    except OSError:  # the record from the start still opens the log
        pass
    finally:
        if sink.fd is not None:
            os.close(sink.fd)
    return result
