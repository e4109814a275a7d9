"""Ends a command's whole process tree, and nothing else."""

import os
import signal
import time
from contextlib import suppress

import psutil

from boundrun.capture.members import describe
from boundrun.capture.posix import stacks
from boundrun.capture.posix.spawn import Child

GRACE_S = 2.0
_ANSWER_S, _RELAY_S = 1.0, 0.5  # for stacks to be printed, and to be passed on by a runner that holds output back
_HELPER_S = 5.0  # a program that asks for us is a JVM that has to start first
_GIVE_UP_S = 5.0


class Ending:
    """TERM at once, KILL after the grace. The caller goes on draining output between calls of `advance`.

    A signal that we `received` comes first, once to each process, and TERM after half the grace if it was another.
    At a deadline, those that can tell where they are get a moment for that first.
    """

    def __init__(self, child: Child, received: int = 0, went_to_group: bool = False) -> None:
        self._adopting, self._pid = child.adopting, child.pid
        self._first, self._informed_group = received or signal.SIGTERM, os.getpgrp() if went_to_group else None
        self._owes_term = self._first != signal.SIGTERM
        self._began, self._born = time.monotonic(), 0.0
        self._members: list[psutil.Process] = []
        with suppress(psutil.Error, OSError):  # a sandbox may let us see the command, or not even that, but no other
            command = psutil.Process(child.pid)
            self._born = command.create_time()
            self._members = [command]
            self._members += self._pipe_holders(child.output)
        self._grow()
        self.description = describe(self._members)
        self._asked, self._helpers = ([], []) if received else stacks.ask(self._members, child.output)
        self._members += self._helpers
        self._is_told = False

    def advance(self, reaped: bool) -> bool:
        """Returns whether nothing is left to wait for. Once the command is `reaped`, its id may be another's."""
        waited = time.monotonic() - self._began
        self._helpers = [helper for helper in self._helpers if helper.poll() is None]
        if not self._is_told and self._helpers and waited < _HELPER_S:
            return False
        if not self._is_told and self._asked and waited < (_ANSWER_S if any(map(_is_alive, self._asked)) else _RELAY_S):
            return False
        self._grow()
        if not self._is_told:
            self._is_told, self._began, waited = True, time.monotonic(), 0
            self._send(self._first, reaped, self._informed_group)
            self._send(signal.SIGCONT, reaped)  # a stopped process cannot act on TERM
        elif waited >= GRACE_S:
            self._send(signal.SIGKILL, reaped)
        elif waited >= GRACE_S / 2 and self._owes_term:
            self._owes_term = False
            self._send(signal.SIGTERM, reaped)
        return (reaped and not self._members) or waited >= _GIVE_UP_S

    def _send(self, number: int, reaped: bool, but_group: int | None = None) -> None:
        """The command is our child, and is reached even where no process can be looked at."""
        if not reaped:
            with suppress(OSError):
                if but_group is None or os.getpgid(self._pid) != but_group:
                    os.kill(self._pid, number)
        for process in self._members:
            if process.pid != self._pid:
                with suppress(psutil.Error, OSError):
                    if but_group is None or os.getpgid(process.pid) != but_group:
                        process.send_signal(number)

    def _grow(self) -> None:
        """Add the descendants, which may be forking as we look, and drop the dead."""
        found = dict.fromkeys(self._members)
        with suppress(psutil.Error, OSError):
            found |= dict.fromkeys(
                process
                for process in (psutil.Process().children() if self._adopting else ())
                if self._is_younger(process)
            )
        covered: set[psutil.Process] = set()
        for process in list(found):
            if process not in covered:
                with suppress(psutil.Error, OSError):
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
    with suppress(psutil.Error, OSError):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
