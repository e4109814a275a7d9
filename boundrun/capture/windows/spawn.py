"""Starts the command, unchanged, on one pipe and in a job."""

import errno
import io
import os
import subprocess
import sys
from ctypes import byref, c_void_p
from ctypes.wintypes import DWORD

from boundrun.base.errors import UsageError
from boundrun.base.system import signed
from boundrun.base.windows.api import function
from boundrun.capture.windows import arguments
from boundrun.capture.windows.job import Job
from boundrun.capture.windows.lookup import BATCH, find_program
from boundrun.capture.windows.pipes import large_pipe
from boundrun.capture.windows.signals import Signals

assert sys.platform == "win32"

_SUSPENDED = 0x4
_BUILT_IN = "cd chdir cls copy del dir echo erase md mkdir mklink move rd ren rename rmdir set start type ver"


class Child:
    """A started command and the descriptor on which its output arrives."""

    def __init__(self, process: subprocess.Popen[bytes], output: int, job: Job, is_batch: bool) -> None:
        self.process, self.output, self.job, self.is_batch = process, output, job, is_batch


def spawn(
    argv: list[str],
    program: str | None = None,
    *,
    pty: bool = False,
    with_errors: bool = True,
    has_deadline: bool = False,
    own_process: bool = False,
) -> Child:
    if pty:
        raise UsageError("--pty is not available on Windows, whose terminals redraw output: the log would not be exact")
    path, line, is_batch = command_line(program or argv[0], argv, here_too=True)
    reader, writer = large_pipe()
    try:
        # It inherits no handle but these three, or a daemon would keep our own caller waiting.
        process = subprocess.Popen(
            line,
            executable=path,
            stdout=writer,
            stderr=writer if with_errors else None,
            creationflags=_SUSPENDED | without_a_window(),
        )
    except BaseException:
        os.close(reader)
        raise
    finally:
        os.close(writer)
    try:
        return Child(process, reader, Job(process.pid, is_closed=has_deadline), is_batch)
    except BaseException:
        process.kill()
        os.close(reader)
        raise


def become(program: str, argv: list[str]) -> None:
    """No program can take another's place here, so we wait for it, and end as it does."""
    path, line, _ = command_line(program, argv, here_too=True)
    with Signals():
        status = subprocess.call(line, executable=path, stdin=0, stdout=1, stderr=2, creationflags=without_a_window())
    os._exit(signed(status))


def command_line(program: str, argv: list[str], *, here_too: bool) -> tuple[str, str, bool]:
    """The file to start, the line that it gets, and whether that runs a batch file."""
    if (path := find_program(program, here_too=here_too)) is None:
        code = errno.EISDIR if os.path.dirname(program) and os.path.isdir(program) else errno.ENOENT
        raise OSError(code, os.strerror(code))
    if path.lower().endswith(BATCH):
        return arguments.command_processor(), arguments.for_batch_file(path, argv[1:]), True
    return path, arguments.for_program(argv), False


def without_a_window() -> int:
    """The flag for a child. It shares our console, but where we have none, Windows would open one for it."""
    has_console = function("GetConsoleProcessList", c_void_p, DWORD, gives=DWORD)(byref(DWORD()), 1)
    return 0 if has_console else subprocess.CREATE_NO_WINDOW


def prepare_standard_streams() -> None:
    """Keep our own files off descriptors 0 to 2, and have Python's streams write as ours do: UTF-8 and LF."""
    while (fd := os.open(os.devnull, os.O_RDWR | os.O_BINARY)) <= 2:
        pass
    os.close(fd)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def explain_failure(argv: list[str], error: OSError) -> tuple[int, str]:
    """The status that a POSIX shell gives a command that did not start, and the likely reason."""
    program = argv[0]
    if error.errno == errno.ENOEXEC:
        return 126, f"cannot run {program}: it is no Windows program or batch file; name its interpreter before it"
    if error.errno != errno.ENOENT:
        own = error.errno in (errno.EMFILE, errno.ENOMEM, errno.EAGAIN)
        return 125 if own else 126, f"cannot run {program}: {error.strerror}"
    hint = ""
    if program.lower() in _BUILT_IN.split() or any(char in program for char in "|&<>%"):
        hint = f". No shell is used; try: boundrun -- cmd /c {subprocess.list2cmdline(argv)}"
    elif " " in program and not os.path.isabs(program):
        hint = f". It was given as one word; try without quotes: boundrun -- {' '.join(argv)}"
    return 127, f"command not found: {program}{hint}"
