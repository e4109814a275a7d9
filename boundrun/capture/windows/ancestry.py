"""Where our output goes. Windows does not say whose a pipe is, so only a file is known to be a diversion."""

import os
import stat

from boundrun.base.system import is_terminal


def writes_to_the_caller_of(variable: str) -> bool:
    return False


def is_diverted(variables: list[str]) -> bool:
    """A host that gives a file gives the same one to both streams."""
    is_file = [stat.S_ISREG(os.fstat(fd).st_mode) for fd in (1, 2)]
    return _goes_nowhere() or (any(is_file) and not (all(is_file) and os.path.sameopenfile(1, 2)))


def goes_to_a_file() -> bool:
    return stat.S_ISREG(os.fstat(1).st_mode) or _goes_nowhere()


def _goes_nowhere() -> bool:
    return stat.S_ISCHR(os.fstat(1).st_mode) and not is_terminal(1)


def may_have_had_children() -> bool:
    """The shell that started us, that is: Git Bash leaves no trace of what else it ran."""
    return True
