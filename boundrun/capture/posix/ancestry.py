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
    """Whether stdout is known to go elsewhere than that of the first process that had these variables' values."""
    if os.path.samestat(os.fstat(1), os.stat(os.devnull)):
        return True
    out_is_file, errors_are_file = (stat.S_ISREG(os.fstat(fd).st_mode) for fd in (1, 2))
    is_split = not os.path.sameopenfile(1, 2)
    try:
        tops = [_first_with(os.fsencode(f"{name}={os.environ[name]}")) for name in variables]
        if out_is_file and is_split:  # a shell that redirects may have become this process, or share the file with it
            if not errors_are_file:
                return True
            tops.append(os.getppid())
        return any(os.readlink(f"/proc/{top}/fd/1") != os.readlink("/proc/self/fd/1") for top in tops)
    except (OSError, ValueError, IndexError):  # a host that gives a file gives the same one to both streams
        return is_split and (out_is_file or errors_are_file)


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


def goes_to_a_file() -> bool:
    """Whether stdout is a file or the null device."""
    status = os.fstat(1)
    return stat.S_ISREG(status.st_mode) or os.path.samestat(status, os.stat(os.devnull))


def may_have_had_children() -> bool:
    import resource

    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt > 0
