"""Starts the command, unchanged, on one pipe."""

from __future__ import annotations

import errno
import os
import sys

from boundrun.capture.posix.pipes import large_channel
from boundrun.capture.posix.signals import RESTORED, restore_defaults

_PR_SET_CHILD_SUBREAPER = 36
_COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")  # what Python may set LC_CTYPE to (PEP 538)


class Child:
    """A started command and the descriptor on which its output arrives."""

    def __init__(self, pid: int, output: int, adopting: bool) -> None:
        self.pid = pid
        self.output = output
        self.adopting = adopting  # whether its orphans become our children
        os.set_blocking(output, False)


def spawn(
    argv: list[str],
    program: str | None = None,
    *,
    pty: bool = False,
    with_errors: bool = True,
    has_deadline: bool = False,
    own_process: bool = False,
) -> Child:
    """`program` is the file to run, if it is not the one that argv[0] names. Only its output is ours."""
    adopting = own_process and has_deadline and _adopt_orphans()
    if pty:
        from boundrun.capture.posix.pty import output_terminal
    reader, writer = output_terminal() if pty else large_channel()
    actions = [(os.POSIX_SPAWN_DUP2, writer, stream) for stream in (1, 2)[: 1 + with_errors]]
    try:
        try:
            pid = _start(program or argv[0], argv, actions)
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
            pid = _start("/bin/sh", as_shell_script([program or argv[0], *argv[1:]]), actions)
    except BaseException:
        os.close(reader)
        raise
    finally:
        os.close(writer)
    return Child(pid, reader, adopting)


def become(program: str, argv: list[str]) -> None:
    """Run the program in our place, as if we had never been there."""
    restore_defaults()
    try:
        os.execvpe(program, argv, _callers_environment())
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        os.execve("/bin/sh", as_shell_script([program, *argv[1:]]), _callers_environment())


def _start(program: str, argv: list[str], actions: list[tuple[int, int, int]]) -> int:
    if not program:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
    return os.posix_spawnp(program, argv, _callers_environment(), file_actions=actions, setsigdef=RESTORED)


def _callers_environment() -> dict[str, str]:
    """As our caller gave it. Under the C locale, Python sets LC_CTYPE before any code of ours runs."""
    environment = dict(os.environ)
    environment.pop("", None)  # posix_spawn refuses a variable with no name
    if environment.get("LC_CTYPE") in _COERCED_LOCALES and not environment.get("LC_ALL"):
        if (given := _ctype_at_start()) is None:
            del environment["LC_CTYPE"]
        else:
            environment["LC_CTYPE"] = given
    return environment


def _ctype_at_start() -> str | None:
    """The system remembers the environment that a process began with."""
    try:
        with open("/proc/self/environ", "rb") as file:
            entries = os.fsdecode(file.read()).split("\0")
        return next((entry.partition("=")[2] for entry in entries if entry.startswith("LC_CTYPE=")), None)
    except OSError:
        pass
    try:
        import psutil  # slow to load, but macOS has no /proc

        return psutil.Process().environ().get("LC_CTYPE")
    except Exception:  # a sandbox hides the process from itself: Python left it alone if LANG names a locale
        return None if os.environ.get("LANG", "") in ("", "C", "POSIX") else os.environ["LC_CTYPE"]


def as_shell_script(argv: list[str]) -> list[str]:
    """A script with no #! line goes to sh, as it does under execvp(3). A foreign binary does not."""
    from shutil import which

    path = which(argv[0]) or argv[0]
    with open(path, "rb") as file:
        if b"\0" in file.readline(256):
            raise OSError(errno.ENOEXEC, os.strerror(errno.ENOEXEC))
    return ["/bin/sh", path, *argv[1:]]


def _adopt_orphans() -> bool:
    """Have descendants whose parent exits handed to us, not to init, so that a deadline still finds them.

    This changes the whole process, so it is for the command line and not for Python callers.
    """
    if sys.platform != "linux":
        return False
    import ctypes

    return bool(ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)


def prepare_standard_streams() -> None:
    """Keep our own files off descriptors 0 to 2. A stdin that was closed is still closed for the command."""
    while (fd := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(fd)


def explain_failure(argv: list[str], error: OSError) -> tuple[int, str]:
    """The shell's status for a command that did not start, and the likely reason."""
    import re
    import shlex
    from shutil import which

    program = argv[0]
    if error.errno not in (errno.ENOENT, errno.ENOTDIR):
        own = error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)
        return 125 if own else 126, f"cannot run {program}: {error.strerror}"
    if which(program):
        return 126, f"cannot run {program}: the interpreter on its #! line is missing, or that line ends in CRLF"
    hint = ""
    if re.search(r"[|&;<>$]", program) or program in ("cd", "source", ".", "export"):
        hint = f". No shell is used; try: boundrun -- sh -c {shlex.quote(' '.join(argv))}"
    elif re.match(r"\w+=", program):
        hint = f". No shell is used; try: boundrun -- env {program} {shlex.join(argv[1:])}".rstrip()
    elif " " in program:
        hint = f". It was given as one word; try without quotes: boundrun -- {' '.join(argv)}"
    return 127, f"command not found: {program}{hint}"
