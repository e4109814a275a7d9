"""Where our output goes, as far as /proc tells."""

import os
import stat

_MOST_ANCESTORS = 64


def writes_to_the_caller_of(variable: str) -> bool:
    """Whether stdout and stderr are still the pipes of the first process that had this variable's value.

    A redirection, a pipeline or a capturing parent anywhere in between makes them other ones.
    """
    value = os.environb.get(variable.encode())
    try:
        if not value or not stat.S_ISFIFO(os.fstat(1).st_mode):
            return False
        top = _first_with(b"%s=%s" % (variable.encode(), value))
        theirs = [os.readlink(f"/proc/{top}/fd/{fd}") for fd in (1, 2)]
        return os.readlink("/proc/self/fd/1") == theirs[0] and os.readlink("/proc/self/fd/2") in theirs
    except (OSError, ValueError, IndexError):
        return False


def is_diverted(variables: list[str]) -> bool:
    """Whether stdout is known to go elsewhere than that of the first process that had these variables' values.

    A shell may have become this process. Then only a file gives it away, since a host's own file takes stderr too.
    """
    status = os.fstat(1)
    is_own_file = stat.S_ISREG(status.st_mode) and not os.path.sameopenfile(1, 2)
    if is_own_file or os.path.samestat(status, os.stat(os.devnull)):
        return True
    try:
        tops = [_first_with(os.fsencode(f"{name}={os.environ[name]}")) for name in variables]
        return any(os.readlink(f"/proc/{top}/fd/1") != os.readlink("/proc/self/fd/1") for top in tops)
    except (OSError, ValueError, IndexError):
        return False


def _first_with(entry: bytes) -> int:
    top, pid = os.getpid(), os.getppid()
    for _ in range(_MOST_ANCESTORS):
        if not _has(pid, entry):
            break
        top, pid = pid, _parent_of(pid)
    return top


def _has(pid: int, entry: bytes) -> bool:
    try:
        with open(f"/proc/{pid}/environ", "rb") as file:
            return entry in file.read().split(b"\0")
    except OSError:  # another user's, or outside our sandbox
        return False


def _parent_of(pid: int) -> int:
    with open(f"/proc/{pid}/stat", "rb") as file:
        return int(file.read().rpartition(b")")[2].split()[1])
