"""Asks a hung process where it is, by a signal that it is known to answer with its stacks."""

import os
import re
import resource
import signal
from contextlib import suppress
from itertools import pairwise
from subprocess import DEVNULL

import psutil

_PYTHON = re.compile(r"python[\d.]*t?|pytest|py\.test", re.IGNORECASE)
_SHELLS = ("sh", "bash", "zsh", "dash", "make")
# To the kernel, a limit of 1 forbids a core dump also where it would be piped to a collector.
_NO_CORE = 1


def ask(members: list[psutil.Process], output: int) -> tuple[list[psutil.Process], list[psutil.Popen]]:
    """Returns those that were signalled, and those that were started to ask for us. `output` is the command's.

    Shells are stopped first, so that no next command starts.
    """
    helpers = {process: helper for process in members if (helper := _jstack(process, output))}
    others = (process for process in members if process not in helpers)
    asked = {process: number for process in others if (number := _signal_for(process)) and _forbid_core(process)}
    for process in members if asked or helpers else ():
        with suppress(psutil.Error):
            if process in asked or process.name() in _SHELLS:
                process.send_signal(asked.get(process, signal.SIGSTOP))
    return list(asked), list(helpers.values())


def _jstack(process: psutil.Process, output: int) -> psutil.Popen | None:
    """Maven and Gradle keep what a JVM of theirs prints to themselves. Its own jstack writes to our pipe instead."""
    with suppress(psutil.Error, OSError):
        ours = f"/proc/self/fd/{output}"
        pipe = os.readlink(ours)
        is_held_back = pipe.startswith("pipe:") and os.readlink(f"/proc/{process.pid}/fd/1") != pipe
        if is_held_back and os.path.basename(process.exe()) == "java" and _signal_for(process):
            jstack = os.path.join(os.path.dirname(process.exe()), "jstack")
            with open(ours, "wb") as out:
                return psutil.Popen([jstack, str(process.pid)], stdin=DEVNULL, stdout=out, stderr=DEVNULL, env={})
    return None


def _signal_for(process: psutil.Process) -> int | None:
    with suppress(psutil.Error, OSError):
        name, words = os.path.basename(process.exe()), process.cmdline()
        if name == "java" and "-Xrs" not in words:
            return signal.SIGQUIT if _catches(process, signal.SIGQUIT, True) else None
        if any(word.startswith("-test.") for word in words):  # as `go test` starts its binaries
            return signal.SIGQUIT if _catches(process, signal.SIGQUIT, True) else None
        if _PYTHON.fullmatch(name):  # faulthandler, which pytest turns on, is what catches this signal there
            is_pytest = _run_by_python(words) in ("pytest", "py.test") and "no:faulthandler" not in words
            return signal.SIGABRT if _catches(process, signal.SIGABRT, is_pytest) else None
    return None


def _run_by_python(words: list[str]) -> str:
    """The script or the module, behind the interpreter's own options."""
    operands = (word for before, word in pairwise(words) if not word.startswith("-") and before not in ("-X", "-W"))
    return os.path.basename(next(operands, ""))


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
