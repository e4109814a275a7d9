"""Waits for a command, passes signals on to it, and ends it by signals."""

from __future__ import annotations

import os
import signal
import sys

from boundrun.capture.posix.pipes import Pump, readable
from boundrun.capture.posix.signals import ENDING, KEYBOARD, Signals, signal_name
from boundrun.capture.posix.spawn import Child
from boundrun.capture.sink import Sink
from boundrun.capture.supervise import Loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.capture.posix.tree import Ending

_TICK_S = 0.02


class Supervisor(Loop):
    def __init__(self, child: Child, sink: Sink, signals: Signals, timeout: float, idle_timeout: float) -> None:
        super().__init__(Pump(child.output, sink), sink, timeout, idle_timeout)
        self._child, self._signals = child, signals
        self._status: int | None = None
        self._ending: Ending | None = None

    def _is_over(self) -> bool:
        is_reaped = self._status is not None
        return (not self._ending or self._ending.advance(is_reaped)) and is_reaped

    def _step(self, seconds: float) -> None:
        child, wakeup = self._child, self._signals.wakeup
        polling = self._ending or not self._signals.tells_of_exit
        ready = readable([wakeup, *[child.output] * self._open], min(seconds, _TICK_S if polling else 3600))
        if child.output in ready:
            self._pull()
        if wakeup in ready or not self._signals.tells_of_exit:
            for number, went_to_group in self._signals.received():
                self._on_signal(number, went_to_group)
            self._reap()

    def _reap(self) -> None:
        """Adopted orphans are collected too: whoever waits for one to be gone would wait for ever."""
        while self._status is None:
            pid, status = os.waitpid(-1 if self._child.adopting else self._child.pid, os.WNOHANG)
            if not pid:
                return
            if pid == self._child.pid:
                self._status = status

    def _on_signal(self, number: int, went_to_group: bool) -> None:
        """The command gets each signal once: from its sender, or else from us."""
        if self._ending:
            return
        if number in (*KEYBOARD, *ENDING):
            self._outcome.received = number
        if number in ENDING:
            self._outcome.stopped, self._outcome.exit = f"stopped by {signal_name(number)}", 128 + number
            self._outcome.still_running = self._end_tree(number, went_to_group)
            return
        try:
            if not went_to_group or os.getpgid(self._child.pid) != os.getpgrp():
                os.kill(self._child.pid, number)
        except OSError:  # it has ended, or has become another user's
            pass
        if number == signal.SIGTSTP:
            self._signals.pause()

    def _end_tree(self, received: int = 0, went_to_group: bool = False) -> str:
        from boundrun.capture.posix.tree import Ending

        self._signals.dismiss_witness()
        self._ending = Ending(self._child, received, went_to_group)
        return self._ending.description

    def _release(self) -> tuple[int, str | None]:
        self._signals.dismiss_witness()
        code = os.waitstatus_to_exitcode(self._status or 0)
        return (128 - code, signal_name(-code)) if code < 0 else (code, None)

    def _await_output(self, seconds: float) -> bool:
        return bool(readable([self._child.output], seconds))

    def _leave_drain_behind(self, room: int) -> bool:
        from subprocess import DEVNULL, Popen  # some builds of Python cannot start a session by posix_spawn

        argv = [sys.executable, "-I", "-S", os.path.join(os.path.dirname(__file__), "linger.py"), str(room)]
        log = DEVNULL if self._sink.fd is None else self._sink.fd
        try:
            drain = Popen(argv, stdin=self._child.output, stdout=log, stderr=DEVNULL, cwd="/", start_new_session=True)
        except OSError:  # out of processes: the command's result still has to be reported
            return False
        drain.returncode = 0  # nobody will wait for it
        return True
