"""The loop that drains a command's output until the command ends, and ends it when it must."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod

from boundrun.capture.sink import PIPE_BYTES, Sink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    class Pump(Protocol):
        def pull(self) -> int | None:
            """Move what is waiting. Returns its size: 0 at the end of input, None if nothing waits."""

        def close(self) -> None: ...


TIMED_OUT = 124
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


class Loop(ABC):
    """Each system's `Supervisor` fills in how to wait for a command and how to end it."""

    def __init__(self, pump: Pump, sink: Sink, timeout: float, idle_timeout: float) -> None:
        self._pump, self._sink = pump, sink
        self._timeout, self._idle_timeout = timeout or _NEVER, idle_timeout or _NEVER
        self._started = self._last_output = time.monotonic()
        self._open = True
        self._outcome = Outcome()

    def wait(self, on_time: Callable[[float], float]) -> Outcome:
        """`on_time` gets the seconds passed, and answers when it wants its next call."""
        next_call, outcome, sink = on_time(0), self._outcome, self._sink
        while not self._is_over():
            now = time.monotonic()
            if now - self._started >= next_call:
                next_call = on_time(now - self._started)
            self._step(min(self._started + next_call, self._enforce_deadlines(now)) - now)
        outcome.duration_s = time.monotonic() - self._started
        status, outcome.signal = self._release()
        if not outcome.stopped:
            outcome.exit = status
        self._drain_rest()
        room = max(0, sink.limit - sink.size)
        sink.finish()
        outcome.left_behind = self._open and self._leave_drain_behind(room)
        self._pump.close()
        return outcome

    def _pull(self) -> int | None:
        moved = self._pump.pull()
        if moved:
            self._last_output = time.monotonic()
        self._open = moved != 0
        return moved

    def _enforce_deadlines(self, now: float) -> float:
        """End the command if its time is up. Returns when to look again."""
        if self._outcome.stopped:
            return _NEVER
        if now >= self._started + self._timeout:
            self._time_out(f"timed out after {self._timeout:g}s")
        elif now >= self._last_output + self._idle_timeout and not (self._open and self._pull()):
            self._time_out(f"timed out: no output for {self._idle_timeout:g}s")
        return min(self._started + self._timeout, self._last_output + self._idle_timeout)

    def _time_out(self, why: str) -> None:
        self._outcome.stopped, self._outcome.exit = why, TIMED_OUT
        self._outcome.still_running = self._end_tree()

    def _drain_rest(self) -> None:
        """Take all that the command wrote, but do not wait for a background process that writes on."""
        deadline, owed = time.monotonic() + _STRAGGLER_S, PIPE_BYTES
        while self._open:
            moved = self._pull()
            owed = owed - moved if moved else 0
            left = deadline - time.monotonic()
            if owed <= 0 and (left <= 0 or (moved is None and not self._await_output(left))):
                return

    @abstractmethod
    def _is_over(self) -> bool:
        """Whether the command has ended, and with it the tree that was being ended."""

    @abstractmethod
    def _step(self, seconds: float) -> None:
        """Wait at most so long for output, a signal or the command's end, and take what came."""

    @abstractmethod
    def _end_tree(self) -> str:
        """Begin to end the command with its descendants. Returns what was running."""

    @abstractmethod
    def _release(self) -> tuple[int, str | None]:
        """Let go of the command that has ended. Returns its status, and what it died of."""

    @abstractmethod
    def _await_output(self, seconds: float) -> bool:
        """Returns whether another pull is worth it."""

    @abstractmethod
    def _leave_drain_behind(self, room: int) -> bool:
        """For a background process that still holds the pipe. Returns whether that worked."""
