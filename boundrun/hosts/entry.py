"""Where the hosts' shims arrive."""

from __future__ import annotations

import os

from boundrun import runner
from boundrun.capture.signals import Signals, die_of
from boundrun.capture.spawn import become, occupy_standard_streams, spawn
from boundrun.capture.supervise import Supervisor
from boundrun.hosts import automatic
from boundrun.hosts.delivery import Delivery
from boundrun.store.retention import MEGABYTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.digest import Job

_OWN_ERROR = 125


def shim(host: str, program: str, argv: list[str]) -> None:
    """Runs the program, wrapped or untouched, and exits as it does. Raises only if it could not be started."""
    try:
        route = __import__(f"boundrun.hosts.{host.replace('-', '_')}.shim", fromlist=["job_for"])
        job: Job | None = None if os.isatty(1) else route.job_for(argv)
    except Exception as error:
        _record(host, error)
        job = None
    if job is None:
        become(program, argv)
        return
    occupy_standard_streams()
    status, died_of = _OWN_ERROR, 0
    with Signals() as signals:
        child = spawn(argv, program)
        # From here on nothing may reach the launcher, which would run the command a second time.
        try:
            sink = runner.open_sink(job)
            delivery = Delivery(job, sink)
            outcome = Supervisor(child, sink, signals, 0, 0).wait(
                delivery.on_time, int(job.settings.max_log_mb * MEGABYTE)
            )
            status, died_of = outcome.exit, outcome.exit - 128 if outcome.signal or outcome.stopped else 0
            summary = None
            try:
                runner.note_outcome(job, outcome)
                delivery.prepare()
                summary = automatic.conclude(job, sink)
            finally:
                delivery.deliver(summary)
        except BaseException as error:
            _record(host, error)
    if died_of:  # the shell above us reports a death by signal in words of its own
        die_of(died_of)
    os._exit(status)


def _record(host: str, error: BaseException) -> None:
    try:
        from boundrun.hosts import faults

        faults.record(host, error)
    except Exception:  # with nowhere to say it, the command still comes first
        pass
