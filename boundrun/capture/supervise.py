"""The loop that drains a command's output until the command ends, and ends it when it must."""

from __future__ import annotations

import os
import signal
import sys
import time

from boundrun.capture.signals import ENDING, KEYBOARD, Signals, signal_name
from boundrun.capture.sink import Sink
from boundrun.capture.spawn import PIPE_BYTES, Child
from boundrun.capture.waiting import readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from boundrun.capture.tree import Ending

TIMED_OUT = 124
_TICK_S = 0.02
# A filter behind the command, as in `exec > >(tee log)`, ends a moment after it.
_STRAGGLER_S = 0.1
_NEVER = float("inf")


class Outcome:
    """How a command ended."""

    signal: str | None = None  # what the command died of
    stopped: str | None = None  # why boundrun ended it
    received = 0  # the last signal that boundrun itself got
    still_running = ""
    left_behind = False
    duration_s: float | None = None

    def __init__(self, exit: int | None = 0) -> None:
        self.exit = exit


class Supervisor:
    def __init__(self, child: Child, sink: Sink, signals: Signals, timeout: float, idle_timeout: float) -> None:
        self._child, self._sink, self._signals = child, sink, signals
        self._timeout, self._idle_timeout = timeout or _NEVER, idle_timeout or _NEVER
        self._started = self._last_output = time.monotonic()
        self._open = True
        self._status: int | None = None
        self._ending: Ending | None = None
        self._outcome = Outcome()

    def wait(self, on_time: Callable[[float], float]) -> Outcome:
        """`on_time` gets the seconds passed, and answers when it wants its next call."""
        next_call = on_time(0)
        while (self._ending and not self._ending.advance(self._status is not None)) or self._status is None:
            now = time.monotonic()
            if now - self._started >= next_call:
                next_call = on_time(now - self._started)
            wake = min(self._started + next_call, self._enforce_deadlines(now))
            polling = self._ending or not self._signals.tells_of_exit
            self._step(min(wake - now, _TICK_S if polling else 3600))
        self._outcome.duration_s = time.monotonic() - self._started
        self._signals.dismiss_witness()
        self._drain_rest()
        if self._open:
            self._leave_drain_behind(max(0, self._sink.limit - self._sink.size))
        os.close(self._child.output)
        return self._conclude(os.waitstatus_to_exitcode(self._status))

    def _step(self, seconds: float) -> None:
        child, wakeup = self._child, self._signals.wakeup
        ready = readable([wakeup, *[child.output] * self._open], seconds)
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

    def _pull(self) -> int | None:
        moved = self._sink.pull(self._child.output)
        if moved:
            self._last_output = time.monotonic()
        self._open = moved != 0
        return moved

    def _on_signal(self, number: int, went_to_group: bool) -> None:
        """The command gets each signal once: from its sender, or else from us."""
        if self._ending:
            return
        if number in (*KEYBOARD, *ENDING):
            self._outcome.received = number
        if number in ENDING:
            self._end(f"stopped by {signal_name(number)}", 128 + number, number, went_to_group)
            return
        try:
            if not went_to_group or os.getpgid(self._child.pid) != os.getpgrp():
                os.kill(self._child.pid, number)
        except OSError:  # it has ended, or has become another user's
            pass
        if number == signal.SIGTSTP:
            self._signals.pause()

    def _enforce_deadlines(self, now: float) -> float:
        """End the command if its time is up. Returns when to look again."""
        if self._ending:
            return _NEVER
        if now >= self._started + self._timeout:
            self._end(f"timed out after {self._timeout:g}s", TIMED_OUT)
        elif now >= self._last_output + self._idle_timeout and not (self._open and self._pull()):
            self._end(f"timed out: no output for {self._idle_timeout:g}s", TIMED_OUT)
        return min(self._started + self._timeout, self._last_output + self._idle_timeout)

    def _end(self, why: str, status: int, received: int = 0, went_to_group: bool = False) -> None:
        from boundrun.capture.tree import Ending

        self._signals.dismiss_witness()
        self._ending = Ending(self._child, received, went_to_group)
        self._outcome.stopped, self._outcome.exit = why, status
        self._outcome.still_running = self._ending.description

    def _drain_rest(self) -> None:
        """Take all that the command wrote, but do not wait for a background process that writes on."""
        deadline, owed = time.monotonic() + _STRAGGLER_S, PIPE_BYTES
        while self._open:
            moved = self._pull()
            owed = owed - moved if moved else 0
            left = deadline - time.monotonic()
            if owed <= 0 and (left <= 0 or (moved is None and not readable([self._child.output], left))):
                return

    def _leave_drain_behind(self, room: int) -> None:
        self._sink.finish()
        script = os.path.join(os.path.dirname(__file__), "linger.py")
        log = self._sink.fd
        actions: list[tuple[object, ...]] = [
            (os.POSIX_SPAWN_DUP2, self._child.output, 0),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, 2 if log is None else log, 1),
        ]
        argv = [sys.executable, "-I", "-S", script, str(room)]
        try:
            os.posix_spawn(sys.executable, argv, os.environ, file_actions=actions, setsid=True)
        except OSError:  # out of processes: the command's result still has to be reported
            return
        self._outcome.left_behind = True

    def _conclude(self, code: int) -> Outcome:
        outcome = self._outcome
        self._sink.finish()
        if code < 0:
            outcome.signal = signal_name(-code)
        if not outcome.stopped:
            outcome.exit = 128 - code if code < 0 else code
        return outcome
