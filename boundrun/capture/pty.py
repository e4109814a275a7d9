"""Starts the command on a terminal of its own, for tools that insist on one."""

import errno
import os
import re
import select
import shlex
import shutil
import signal
import termios
import time
from contextlib import suppress

import pexpect

from boundrun.capture.environment import callers_environment
from boundrun.capture.signals import RESTORED
from boundrun.capture.spawn import Child, as_shell_script

_OUTPUT_FLAGS, _LOCAL_FLAGS = 1, 3
_END_OF_INPUT, _QUOTE_NEXT = b"\x04", b"\x16"
_CONTROL = re.compile(rb"[\x00-\x09\x0b-\x1f\x7f]")
# Even when every byte is quoted, this fits the shortest line buffer (macOS: 1,024 bytes).
_FEED_BYTES = 500
# On a terminal the end of input is a key, which one reader uses up. The next must not wait for ever.
_END_AGAIN_S = 1.0


class TerminalChild(Child):
    """In a session of its own, so input and keyboard signals have to be passed on."""

    def __init__(self, argv: list[str]) -> None:
        columns, rows = shutil.get_terminal_size((120, 40))
        self._process = pexpect.spawn(
            shlex.quote(argv[0]) if len(argv) == 1 else argv[0],  # with no arguments, pexpect splits the name
            argv[1:],
            env=callers_environment(),
            echo=False,
            dimensions=(rows, columns),
            preexec_fn=_prepare_terminal,
        )
        super().__init__(self._process.pid or 0, self._process.child_fd)
        self._pending = b""
        self._input_open = True
        self._next_end = 0.0

    def inputs(self) -> list[int]:
        return [0] if self._input_open and not self._pending else []

    @property
    def backlog(self) -> bool:
        return bool(self._pending) or not self._input_open

    def feed(self) -> None:
        try:
            if self.inputs() and select.select([0], [], [], 0)[0]:
                self._pending = self._typed(os.read(0, _FEED_BYTES))
            elif not (self._input_open or self._pending) and time.monotonic() >= self._next_end and self._by_line():
                self._pending = self._typed(b"")
            if self._pending:
                self._pending = self._pending[os.write(self.output, self._pending) :]
        except BlockingIOError:
            pass
        except (OSError, termios.error):
            self._input_open, self._pending = False, b""

    def _typed(self, data: bytes) -> bytes:
        """The keys that make the terminal deliver exactly these bytes."""
        if not data:
            self._input_open, self._next_end = False, time.monotonic() + _END_AGAIN_S
            return _END_OF_INPUT
        if not self._by_line():
            return data
        quoted = _CONTROL.sub(lambda match: _QUOTE_NEXT + match[0], data)
        return quoted if data.endswith(b"\n") else quoted + _END_OF_INPUT

    def _by_line(self) -> bool:
        return bool(termios.tcgetattr(self.output)[_LOCAL_FLAGS] & termios.ICANON)

    def relay(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def close(self) -> None:
        # We have reaped the command, so pexpect must not wait for it or signal its id.
        process = self._process.ptyproc  # type: ignore[attr-defined]
        process.terminated, process.delayafterclose = True, 0
        self._process.close()


def spawn_on_terminal(argv: list[str]) -> Child:
    if shutil.which(argv[0]) is None:
        code = errno.EACCES if "/" in argv[0] and os.path.exists(argv[0]) else errno.ENOENT
        raise OSError(code, os.strerror(code))
    try:
        return TerminalChild(argv)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        return TerminalChild(as_shell_script(argv))


def _prepare_terminal() -> None:
    """In the child: the log is to hold the command's own bytes, without the terminal's added CR."""
    modes = termios.tcgetattr(1)
    modes[_OUTPUT_FLAGS] &= ~termios.OPOST
    termios.tcsetattr(1, termios.TCSANOW, modes)
    for number in RESTORED:
        signal.signal(number, signal.SIG_DFL)
