"""Where the hosts' shims arrive."""

from __future__ import annotations

import os

from boundrun.base.shell import as_argv
from boundrun.capture.signals import Signals, die_of
from boundrun.capture.spawn import become, occupy_standard_streams, spawn
from boundrun.capture.supervise import Supervisor
from boundrun.hosts import HOSTS, host_called
from boundrun.runner.ending import open_run
from boundrun.store import background
from boundrun.store.record import Record
from boundrun.wrap import automatic
from boundrun.wrap.delivery import Delivery

_OWN_ERROR = 125
# Such a command does not end, and whoever starts it in the background looks for its first lines at once.
_LASTING = ("dev", "start", "serve", "server", "watch", "preview", "runserver", "--watch", "--watchAll", "bootRun")


def shim(host: str, program: str, argv: list[str]) -> None:
    """Runs the program, wrapped or untouched, and exits as it does. Raises only if it could not be started."""
    try:
        record = None if os.isatty(1) else _record_for(host, argv)
        settings = automatic.settings_for(host, record.argv) if record else None
    except Exception as error:
        _note_fault(host, error)
        record = settings = None
    if record is None or settings is None:
        become(program, argv)
        return
    occupy_standard_streams()
    status, died_of = _OWN_ERROR, 0
    with Signals() as signals:
        child = spawn(argv, program)
        # From here on nothing may reach the launcher, which would run the command a second time.
        try:
            run = open_run(record, settings)
            delivery = Delivery(run)
            outcome = Supervisor(child, run.sink, signals, 0, 0).wait(delivery.on_time)
            status, died_of = outcome.exit, outcome.exit - 128 if outcome.signal or outcome.stopped else 0
            summary = None
            try:
                summary = automatic.conclude(run, outcome, delivery.may_replace, *delivery.so_far())
            finally:
                delivery.deliver(summary)
        except BaseException as error:
            _note_fault(host, error)
    if died_of:  # the shell above us reports a death by signal in words of its own
        die_of(died_of)
    os._exit(status)


def _record_for(name: str, argv: list[str]) -> Record | None:
    """None unless the output goes to the model."""
    host, conversation = host_called(name), os.environ.get(HOSTS[name].conversation)
    if host.call_variable:  # a shim stands in for a program, whoever calls it
        from boundrun.capture.ancestry import writes_to_the_caller_of

        is_lasting = any(word.partition(":")[0] in _LASTING for word in argv[1:4])
        if is_lasting or not writes_to_the_caller_of(host.call_variable):
            return None
        return Record(argv=argv, host=name, conversation=conversation)
    command = host.module("shell").call_in(argv[-1])
    if command is None or background.is_marked(conversation or "", command) or not os.path.sameopenfile(1, 2):
        return None
    return Record(argv=as_argv(command), host=name, conversation=conversation)


def _note_fault(host: str, error: BaseException) -> None:
    try:
        from boundrun.store import faults

        faults.record(host, error)
    except Exception:  # with nowhere to say it, the command still comes first
        pass
