"""Asks another program a quick question."""

import os
import subprocess
import time

from boundrun.capture.windows.lookup import find_program
from boundrun.capture.windows.pipes import large_pipe, read_waiting
from boundrun.capture.windows.spawn import command_line, without_a_window

_TICK_S = 0.002


class Probe:
    """Starts at once, so that the caller can do other work before it asks for the output."""

    def __init__(self, argv: list[str]) -> None:
        self._reader, writer = large_pipe()
        self._process: subprocess.Popen[bytes] | None = None
        try:
            # Never from the working folder: a cloned project may hold a git.exe.
            path, line, _ = command_line(argv[0], argv, here_too=False)
            self._process = subprocess.Popen(
                line,
                executable=path,
                stdin=subprocess.DEVNULL,
                stdout=writer,
                stderr=subprocess.DEVNULL,
                creationflags=without_a_window(),
            )
        except (OSError, ValueError):
            pass
        finally:
            os.close(writer)

    def output(self, patience_s: float) -> bytes | None:
        """None if the program is missing, fails or takes too long."""
        deadline, chunks = time.monotonic() + patience_s, []
        while self._process and (data := read_waiting(self._reader)) != b"":
            if time.monotonic() > deadline:
                self._process.kill()
                self._process = None
            elif data:
                chunks.append(data)
            else:
                time.sleep(_TICK_S)
        os.close(self._reader)
        return b"".join(chunks) if self._process and self._process.wait() == 0 else None


def on_path(name: str) -> str | None:
    """`shutil.which` would look in the working folder first."""
    return find_program(name, here_too=False)
