"""Asks a hung process where it is, by a signal that it is known to answer with its stacks."""

import os
import re
import resource
import signal
from contextlib import suppress

import psutil

_PYTHON = re.compile(r"python[\d.]*t?|pytest|py\.test", re.IGNORECASE)
_SHELLS = ("sh", "bash", "zsh", "dash", "make")
# To the kernel, a limit of 1 forbids a core dump also where it would be piped to a collector.
_NO_CORE = 1


def ask(members: list[psutil.Process]) -> list[psutil.Process]:
    """Returns those that will end once they have answered. Shells are stopped first, so that no next command starts."""
    asked = {process: number for process in members if (number := _signal_for(process)) and _forbid_core(process)}
    for process in members if asked else ():
        with suppress(psutil.Error):
            if process in asked or process.name() in _SHELLS:
                process.send_signal(asked.get(process, signal.SIGSTOP))
    return list(asked)


def _signal_for(process: psutil.Process) -> int | None:
    with suppress(psutil.Error, OSError):
        name, words = os.path.basename(process.exe()), process.cmdline()
        if name == "java" and "-Xrs" not in words:
            return signal.SIGQUIT if _catches(process, signal.SIGQUIT, True) else None
        if any(word.startswith("-test.") for word in words):  # as `go test` starts its binaries
            return signal.SIGQUIT if _catches(process, signal.SIGQUIT, True) else None
        if _PYTHON.fullmatch(name):  # faulthandler, which pytest turns on, is what catches this signal there
            is_pytest = any(os.path.basename(word) == "pytest" for word in words[:3]) and "no:faulthandler" not in words
            return signal.SIGABRT if _catches(process, signal.SIGABRT, is_pytest) else None
    return None


def _catches(process: psutil.Process, number: int, if_unknown: bool) -> bool:
    try:
        with open(f"/proc/{process.pid}/status") as file:
            caught = next(line for line in file if line.startswith("SigCgt:"))
    except OSError:
        return if_unknown
    return bool(int(caught.split()[1], 16) >> (number - 1) & 1)


def _forbid_core(process: psutil.Process) -> bool:
    if not hasattr(process, "rlimit"):  # it has our limit, then, unless it changed that itself
        return resource.getrlimit(resource.RLIMIT_CORE)[0] == 0
    with suppress(psutil.Error, ValueError):
        hard = process.rlimit(resource.RLIMIT_CORE)[1]
        process.rlimit(resource.RLIMIT_CORE, (_NO_CORE if hard else 0, hard))
        return True
    return False
