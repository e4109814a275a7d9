"""Asks another program a quick question, without the cost of importing subprocess."""

from __future__ import annotations

import os
import time

from boundrun.capture.posix.pipes import readable
from boundrun.capture.posix.signals import KILL, RESTORED


class Probe:
    """Starts at once, so that the caller can do other work before it asks for the output."""

    def __init__(self, argv: list[str]) -> None:
        self._reader, writer = os.pipe()
        actions: list[tuple[object, ...]] = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, writer, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            self._pid = os.posix_spawnp(argv[0], argv, os.environ, file_actions=actions, setsigdef=RESTORED)
        except (OSError, ValueError):
            self._pid = 0
        finally:
            os.close(writer)

    def output(self, patience_s: float) -> bytes | None:
        """None if the program is missing, fails or takes too long."""
        deadline, chunks = time.monotonic() + patience_s, [b""]
        while self._pid:
            if not readable([self._reader], deadline - time.monotonic()) or time.monotonic() > deadline:
                os.kill(self._pid, KILL)
                break
            chunks.append(os.read(self._reader, 1 << 16))
            if not chunks[-1]:
                break
        os.close(self._reader)
        return b"".join(chunks) if self._pid and os.waitpid(self._pid, 0)[1] == 0 else None


def on_path(name: str) -> str | None:
    """For a program that we start on our own account."""
    from shutil import which

    return which(name)
