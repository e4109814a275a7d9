"""The one owner of signals while a command runs."""

from __future__ import annotations

import os
import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INTERRUPT, KILL = signal.SIGINT, signal.SIGKILL
KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
ENDING = (signal.SIGTERM, signal.SIGHUP)
# Python ignores these for itself, and a child would inherit that.
RESTORED = (signal.SIGPIPE, signal.SIGXFSZ)


class Signals:
    """Turns signals into bytes on a pipe, so that one loop can wait for them and for output."""

    def __init__(self) -> None:
        self.wakeup, self._writer = os.pipe()
        self._handlers: dict[int, Any] = {}
        self._earlier_wakeup = -1
        self.tells_of_exit = False

    def __enter__(self) -> Signals:
        os.set_blocking(self.wakeup, False)
        os.set_blocking(self._writer, False)
        try:
            self._earlier_wakeup = signal.set_wakeup_fd(self._writer, warn_on_full_buffer=False)
        except ValueError:  # not the main thread, whose signals are not ours to take
            return self
        for number in (*KEYBOARD, *ENDING, signal.SIGCHLD):
            # What the caller ignores, as under nohup, stays ignored for the command too.
            if number == signal.SIGCHLD or signal.getsignal(number) != signal.SIG_IGN:
                self._handlers[number] = signal.signal(number, lambda *_: None)
        # A mask that we inherited is the command's too, so it is left as it is.
        self.tells_of_exit = signal.SIGCHLD not in signal.pthread_sigmask(signal.SIG_BLOCK, ())
        return self

    def __exit__(self, *_: object) -> None:
        if self._handlers:
            signal.set_wakeup_fd(self._earlier_wakeup)
        for number, handler in self._handlers.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
        os.close(self.wakeup)
        os.close(self._writer)

    def received(self) -> bytes:
        """The numbers of the signals that came since the last call."""
        try:
            return os.read(self.wakeup, 4096)
        except BlockingIOError:
            return b""


def signal_name(number: int) -> str:
    return next((member.name for member in signal.Signals if member == number), f"signal {number}")


def restore_defaults() -> None:
    for number in RESTORED:
        signal.signal(number, signal.SIG_DFL)


def die_of(number: int) -> None:
    """A shell stops its loop only if the child died of Ctrl-C, not if it exited with 130."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the crash was the command's, and so is the core file
    if number != KILL:
        signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
