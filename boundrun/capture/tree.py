"""Ends a command's whole process tree, and nothing else."""

import os
import signal
import time
from contextlib import suppress

import psutil

GRACE_S = 2.0
_GIVE_UP_S = 5.0
_NAMED = 4


class Ending:
    """TERM at once, KILL after the grace. The caller goes on draining output between calls of `advance`."""

    def __init__(self, pid: int, output: int, adopting: bool) -> None:
        self._adopting = adopting
        self._began = time.monotonic()
        self._pid = pid
        self._born = 0.0
        self._members: list[psutil.Process] = []
        try:
            command = psutil.Process(pid)
            self._born = command.create_time()
            self._members = [command, *self._pipe_holders(output)]
            self._grow()
        except (psutil.Error, OSError):  # no view of other processes here; the command at least is ours
            os.kill(pid, signal.SIGTERM)
        self.description = _describe(self._members)
        for process in self._members:
            with suppress(psutil.Error):
                process.terminate()
                process.resume()  # a stopped process cannot act on TERM

    def advance(self, reaped: bool) -> bool:
        """Returns whether nothing is left to wait for."""
        waited = time.monotonic() - self._began
        if not self._born:
            if waited >= GRACE_S and not reaped:  # once reaped, its id may be another's
                os.kill(self._pid, signal.SIGKILL)
            return True
        self._grow()
        if waited >= GRACE_S:
            for process in self._members:
                with suppress(psutil.Error):
                    process.kill()
        return not self._members or waited >= _GIVE_UP_S

    def _grow(self) -> None:
        """Add the descendants, which may be forking as we look, and drop the dead."""
        found = dict.fromkeys(self._members)
        if self._adopting:
            found |= dict.fromkeys(process for process in psutil.Process().children() if self._is_younger(process))
        covered: set[psutil.Process] = set()
        for process in list(found):
            if process not in covered:
                with suppress(psutil.Error):
                    descendants = process.children(recursive=True)
                    covered.update(descendants)
                    found |= dict.fromkeys(descendants)
        self._members = [process for process in found if _is_alive(process)]

    def _pipe_holders(self, output: int) -> list[psutil.Process]:
        """Orphans that write to our pipe: only a descendant of the command can have inherited it."""
        holders = []
        pipe = f"pipe:[{os.fstat(output).st_ino}]"
        for process in psutil.process_iter():
            for fd in (1, 2):
                with suppress(OSError):
                    if os.readlink(f"/proc/{process.pid}/fd/{fd}") == pipe and self._is_younger(process):
                        holders.append(process)
        return holders

    def _is_younger(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return (process.create_time(), process.pid) >= (self._born, self._pid) and process.pid != os.getpid()
        return False


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _describe(members: list[psutil.Process]) -> str:
    """The innermost processes first: they are the ones that the others wait for."""
    named = []
    for process in reversed(members[-_NAMED:]):
        with suppress(psutil.Error):
            words = process.cmdline() or [process.name()]
            command = " ".join(" ".join([os.path.basename(words[0]), *words[1:]]).split())
            named.append(f"{command} ({_activity(process)})" if len(command) < 200 else f"{process.name()} (...)")
    more = len(members) - len(named)
    return ", ".join(named) + (f" and {more} more" if named and more > 0 else "")


def _activity(process: psutil.Process) -> str:
    if process.status() != psutil.STATUS_SLEEPING:
        return str(process.status())
    with suppress(psutil.Error):
        for link in process.net_connections():
            if link.raddr:
                return f"connected to {link.raddr[0]}:{link.raddr[1]}"
            if link.laddr and link.status == psutil.CONN_LISTEN:
                return f"listening on port {link.laddr[1]}"
    with suppress(OSError), open(f"/proc/{process.pid}/wchan") as file:
        if file.read().endswith(("pipe_read", "tty_read", "wait_woken")):
            return "waiting for input"
    return "sleeping"
