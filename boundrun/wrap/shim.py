"""Where the hosts' shims arrive."""

from __future__ import annotations

import os

from boundrun.base import system
from boundrun.capture import Signals, Supervisor, become, die_of, prepare_standard_streams, spawn
from boundrun.capture.supervise import Outcome
from boundrun.runner.ending import OpenRun, open_run
from boundrun.summary.plain import SHORT_BYTES
from boundrun.wrap import automatic
from boundrun.wrap.call import Call, call_in
from boundrun.wrap.delivery import Delivery

_OWN_ERROR, _LARGEST_SIGNALLED = 125, 255


def shim(host: str, program: str, argv: list[str], variable: str = "") -> None:
    """Runs the program, wrapped or untouched, and exits as it does. Raises only if it could not be started.

    With a `variable`, the program is a shell, whose script came in that variable and goes on in it.
    """
    argv = [*argv, os.environ[variable]] if variable else argv
    try:
        call = call_in(host, argv)
    except Exception as error:
        _note_fault(host, error)
        call = None
    if call is None:
        become(program, _handed_over(argv, variable))
        return
    prepare_standard_streams()
    status, died_of = _OWN_ERROR, 0
    with Signals(own_process=True) as signals:
        child = spawn(
            _handed_over(call.argv, variable),
            program,
            pty=system.is_terminal(1),
            with_errors=call.is_whole or os.path.sameopenfile(1, 2),
        )
        # From here on nothing may reach the launcher, which would run the command a second time.
        try:
            signals.command_started()
            run = open_run(call.record, call.settings)
            run.is_automatic = True
            delivery = Delivery(run, call.is_whole, call.feeds_a_program)
            outcome = Supervisor(child, run.sink, signals, 0, 0).wait(delivery.on_time)
            status = outcome.exit or 0
            died_of = status - 128 if (outcome.signal or outcome.stopped) and status <= _LARGEST_SIGNALLED else 0
            _deliver(call, run, outcome, delivery)
        except BaseException as error:
            _note_fault(host, error)
    if died_of:  # the shell above us reports a death by signal in words of its own
        die_of(died_of)
    os._exit(system.signed(status))


def _handed_over(argv: list[str], variable: str) -> list[str]:
    if not variable:
        return argv
    os.environ[variable] = argv[-1]
    return [*argv[:-1], f'eval "${variable}"']


def _deliver(call: Call, run: OpenRun, outcome: Outcome, delivery: Delivery) -> None:
    summary, note = None, ""
    try:
        notes, spent = delivery.so_far()
        if call.shape and call.channel:
            from boundrun.wrap.note import beside_the_output, note_on

            if run.sink.seen > SHORT_BYTES:
                run.fit_the_cut()
            # Half, where a summary of the rest may need room too.
            room = (run.settings.budget_bytes - spent) // (1 if run.sink.seen <= SHORT_BYTES else 2)
            note = note_on(call.shape, call.channel, run.sink, outcome, room)
            note = beside_the_output(note, run, bool(outcome.exit)) if note and not call.feeds_a_program() else ""
        spent += len(note.encode())
        summary = automatic.conclude(run, outcome, delivery.may_replace, notes, spent, is_watched=bool(call.shape))
    finally:
        delivery.deliver(summary, note)


def _note_fault(host: str, error: BaseException) -> None:
    try:
        from boundrun.store import faults

        faults.record(host, error)
    except Exception:  # with nowhere to say it, the command still comes first
        pass
