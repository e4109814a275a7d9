"""Waits for a command, and ends it by its job."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from boundrun.base.shell import program_name
from boundrun.capture.sink import Sink
from boundrun.capture.supervise import TIMED_OUT, Loop
from boundrun.capture.windows import crashes
from boundrun.capture.windows.pipes import Pump
from boundrun.capture.windows.signals import Signals
from boundrun.capture.windows.spawn import Child

if TYPE_CHECKING:
    import psutil

# A pipe cannot be waited for together with a process, so it is looked at: often while output flows, else seldom.
_SHORTEST_TICK_S, _LONGEST_TICK_S = 0.001, 0.02
_GIVE_UP_S = 5.0
_QUESTION_S = 1.0  # of silence after Ctrl-C


class Supervisor(Loop):
    def __init__(self, child: Child, sink: Sink, signals: Signals, timeout: float, idle_timeout: float) -> None:
        super().__init__(Pump(child.output, sink), sink, timeout, idle_timeout)
        self._child, self._signals = child, signals
        self._gives_up_at = 0.0
        self._next_look: float | None = None

    def _is_over(self) -> bool:
        if self._child.process.poll() is None:
            return False
        if time.monotonic() >= self._gives_up_at or not self._child.job.members():
            return True
        time.sleep(_SHORTEST_TICK_S)
        return False

    def _step(self, seconds: float) -> None:
        if not (self._open and self._pull()):
            quiet = time.monotonic() - self._last_output
            self._child.job.wait_for_command(min(seconds, max(_SHORTEST_TICK_S, min(quiet / 4, _LONGEST_TICK_S))))
        if self._signals.received and self._child.is_batch:
            self._spare_the_question()

    def _spare_the_question(self) -> None:
        """After Ctrl-C, cmd.exe asks whether to end the batch file, and the question is hidden in our pipe."""
        now = time.monotonic()
        self._next_look = max(self._next_look or now + _QUESTION_S, self._last_output + _QUESTION_S)
        if now >= self._next_look:
            self._next_look = None
            if set(self._members().values()) == {"cmd"}:
                self._child.job.end(crashes.INTERRUPTED)

    def _end_tree(self) -> str:
        """At once: Windows has no request to end that could be sent to these processes alone."""
        from boundrun.capture.members import describe

        description = describe(list(self._members()))
        self._child.job.end(TIMED_OUT)
        self._gives_up_at = time.monotonic() + _GIVE_UP_S
        return description

    def _members(self) -> dict[psutil.Process, str]:
        """Each with its program, the oldest first, and without the host of a hidden console."""
        import psutil

        found = []
        for pid in self._child.job.members():
            with suppress(psutil.Error, OSError, IndexError):
                process = psutil.Process(pid)
                found.append((process.create_time(), pid, process, program_name(process.cmdline()[0]).lower()))
        return {process: name for _, _, process, name in sorted(found) if name != "conhost"}

    def _release(self) -> tuple[int, str | None]:
        self._outcome.received = self._signals.received
        self._child.job.release()
        status = self._child.process.wait()
        return status, crashes.NAMES.get(status)

    def _await_output(self, seconds: float) -> bool:
        time.sleep(min(seconds, _SHORTEST_TICK_S))
        return True

    def _leave_drain_behind(self, room: int) -> bool:
        from boundrun.capture.windows.linger import leave_behind

        try:
            leave_behind(self._child.output, self._sink.fd, room)
        except OSError:  # the command's result still has to be reported
            return False
        return True
