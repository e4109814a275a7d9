"""The one owner of signals while a command runs."""

from __future__ import annotations

import os
import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.capture.posix.witness import Witness

KILL = signal.SIGKILL
KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
ENDING = (signal.SIGTERM, signal.SIGHUP)
# What else a supervisor may send. Faults such as SIGSEGV, and the limit on processor time, are our own.
_NAMES = ("USR1", "USR2", "ALRM", "VTALRM", "PROF", "ABRT", "WINCH", "IO", "PWR", "INFO", "TSTP", "CONT")
_REAL_TIME = range(getattr(signal, "SIGRTMIN", 1), getattr(signal, "SIGRTMAX", 0) + 1)
_OTHERS = (*(getattr(signal, f"SIG{name}") for name in _NAMES if hasattr(signal, f"SIG{name}")), *_REAL_TIME)
# Python ignores these for itself, and a child would inherit that.
RESTORED = (signal.SIGPIPE, signal.SIGXFSZ)
_MOST_QUESTIONS = 8  # a storm of signals must not keep us from the output


class Signals:
    """Turns signals into bytes on a pipe, so that one loop can wait for them and for output.

    A Python caller keeps the signals that do not ask it to stop. An `own_process` takes them all, for the command.
    """

    def __init__(self, own_process: bool = False) -> None:
        self._taken = (*KEYBOARD, *ENDING, *_OTHERS * own_process)
        self._witness: Witness | None = None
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
        for number in (*self._taken, signal.SIGCHLD):
            # What the caller ignores, as under nohup, stays ignored for the command too.
            if number == signal.SIGCHLD or signal.getsignal(number) != signal.SIG_IGN:
                self._handlers[number] = signal.signal(number, lambda *_: None)
        # A mask that we inherited is the command's too, so it is left as it is.
        self.tells_of_exit = signal.SIGCHLD not in signal.pthread_sigmask(signal.SIG_BLOCK, ())
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss_witness()
        if self._handlers:
            signal.set_wakeup_fd(self._earlier_wakeup)
        for number, handler in self._handlers.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
        os.close(self.wakeup)
        os.close(self._writer)

    def command_started(self) -> None:
        """Calls the witness."""
        from boundrun.capture.posix.witness import Witness

        self.dismiss_witness()
        if self._handlers:
            self._witness = Witness(self._taken)

    def dismiss_witness(self) -> None:
        if self._witness:
            self._witness.dismiss()
        self._witness = None

    def received(self) -> list[tuple[int, bool]]:
        """The signals that came since the last call, each with whether it went to our whole process group."""
        numbers = self._numbers()
        if not numbers or not self._witness:
            return [(number, False) for number in numbers]
        to_group: set[int] = set()
        for _ in range(_MOST_QUESTIONS):
            seen = self._witness.seen()
            to_group.update(KEYBOARD if seen is None else seen)
            if not (later := self._numbers()):  # it may have named one that has only now reached us
                break
            numbers += later
        if self._witness.is_gone:
            self.command_started()
        if signal.SIGTSTP in numbers and signal.SIGCONT in numbers[numbers.index(signal.SIGTSTP) :]:
            numbers = [number for number in numbers if number != signal.SIGTSTP]
        return [(number, number in to_group) for number in numbers]

    def pause(self) -> None:
        """Stop as Ctrl-Z would have stopped us, until we are continued."""
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)

    def _numbers(self) -> list[int]:
        try:
            return [number for number in os.read(self.wakeup, 4096) if number in self._taken]
        except BlockingIOError:
            return []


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
