"""Says what the processes of a command are doing."""

import os
from contextlib import suppress

import psutil

_NAMED = 4


def describe(members: list[psutil.Process]) -> str:
    """The innermost processes first: they are the ones that the others wait for."""
    named = []
    for process in reversed(members[-_NAMED:]):
        with suppress(psutil.Error, OSError):
            words = process.cmdline() or [process.name()]
            command = " ".join(" ".join([os.path.basename(words[0]), *words[1:]]).split())
            named.append(f"{command} ({_activity(process)})" if len(command) < 200 else f"{process.name()} (...)")
    more = len(members) - len(named)
    return ", ".join(named) + (f" and {more} more" if named and more > 0 else "")


def _activity(process: psutil.Process) -> str:
    """Only Linux tells a process that works from one that waits: the others call both running."""
    status = str(process.status())
    if status != psutil.STATUS_SLEEPING and (psutil.LINUX or status != psutil.STATUS_RUNNING):
        return status
    with suppress(psutil.Error, OSError):
        for link in process.net_connections():
            if link.raddr:
                return f"connected to {link.raddr[0]}:{link.raddr[1]}"
            if link.laddr and link.status == psutil.CONN_LISTEN:
                return f"listening on port {link.laddr[1]}"
    with suppress(OSError), open(f"/proc/{process.pid}/wchan") as file:
        if file.read().endswith(("pipe_read", "tty_read", "wait_woken")):
            return "waiting for input"
    return "sleeping" if psutil.LINUX else "alive"
