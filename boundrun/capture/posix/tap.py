"""What a tap in a shell's pipeline needs: a copy from one pipe to another, and a file on which to report."""

from __future__ import annotations

import fcntl
import os
import select
import time

from boundrun.base.files import CHUNK_BYTES, read_chunks, write_all
from boundrun.capture.posix.pipes import enlarge
from boundrun.capture.sink import LINGER_BYTES, LINGER_S, Sink

_LEAST_DESCRIPTOR = 100  # above those that scripts use, and below the usual limit of 256


class Channel:
    """A nameless file that the shell and its taps inherit. `name` is the shell word by which a tap finds it."""

    def __init__(self, name: str = "") -> None:
        self._fd = int(name) if name else _new_file()
        self.name, self.redirection = str(self._fd), f">&{self._fd}"

    def append(self, data: bytes) -> None:
        write_all(self._fd, data)

    def content(self) -> bytes:
        return b"".join(read_chunks(self._fd, os.fstat(self._fd).st_size))


def _new_file() -> int:
    """In memory where that is possible, since a sandbox may let nothing be written."""
    if hasattr(os, "memfd_create"):
        made = os.memfd_create("boundrun")
    else:
        import tempfile

        made, path = tempfile.mkstemp()
        os.unlink(path)
    fcntl.fcntl(made, fcntl.F_SETFL, os.O_APPEND)
    channel = fcntl.fcntl(made, fcntl.F_DUPFD, _LEAST_DESCRIPTOR)
    os.close(made)
    return channel


def relay(source: int, target: int, sink: Sink) -> bool:
    """Returns whether the source was read to its end."""
    enlarge(source)
    waiting = select.poll()
    waiting.register(source, select.POLLIN)
    waiting.register(target, 0)  # wakes when its reader has gone
    try:
        while target not in dict(waiting.poll()):
            if not sink.write(data := os.read(source, CHUNK_BYTES)):
                return True
            write_all(target, data)
    except BrokenPipeError:
        pass
    waiting.unregister(target)
    deadline, most = time.monotonic() + LINGER_S, sink.seen + LINGER_BYTES
    while sink.seen < most and (left := deadline - time.monotonic()) > 0 and waiting.poll(left * 1000):
        if not sink.write(os.read(source, CHUNK_BYTES)):
            return True
    return False
