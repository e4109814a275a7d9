"""Stays behind for a background process that still holds the pipe, so that its writes never fail.

It has the pipe as stdin, the log as stdout, and the bytes that the log may still grow as its argument.
"""

import os
import subprocess
import sys
from contextlib import suppress

import boundrun
from boundrun.base.windows.files import lock

assert sys.platform == "win32"

_CODE = f"import sys; sys.path.append(sys.argv[2]); from {__name__} import drain; drain(int(sys.argv[1]))"


def leave_behind(pipe: int, log: int | None, room: int) -> None:
    """With a hidden console of its own, which no Ctrl-C reaches, and in no folder that someone may want to delete."""
    drainer = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _CODE, str(room), os.path.dirname(boundrun.__path__[0])],
        stdin=pipe,
        stdout=subprocess.DEVNULL if log is None else log,
        stderr=subprocess.PIPE,
        cwd=os.path.dirname(sys.executable),
        creationflags=subprocess.CREATE_NO_WINDOW,
    )
    assert drainer.stderr
    with drainer.stderr:
        drainer.stderr.read(1)  # it holds the log before we let go of it
    drainer.returncode = 0  # nobody will wait for it


def drain(room: int) -> None:
    with suppress(OSError):
        lock(1, is_taking_over=True)
    os.write(2, b".")
    while data := os.read(0, 1 << 16):
        try:
            os.lseek(1, 0, os.SEEK_END)
            room -= os.write(1, data[:room])
        except OSError:
            room = 0
