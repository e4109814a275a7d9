"""What a tap in a shell's pipeline needs: a copy from one pipe to another, and a file on which to report."""

import os
import sys
import time

from boundrun.base import system
from boundrun.base.files import CHUNK_BYTES, write_all
from boundrun.base.shell import quoted
from boundrun.base.windows.files import open_to_append
from boundrun.capture.sink import LINGER_BYTES, LINGER_S, Sink
from boundrun.capture.windows.pipes import read_waiting

assert sys.platform == "win32"

_TICK_S = 0.005


class Channel:
    """A file that the shell and its taps open by `name`, since they inherit none. It goes when its maker ends."""

    def __init__(self, name: str = "") -> None:
        if not name:
            name = os.path.join(system.usual_folder("temporary"), f"boundrun-{os.urandom(8).hex()}").replace("\\", "/")
            self._kept = system.open_file(name, os.O_RDONLY | os.O_CREAT | os.O_EXCL | os.O_TEMPORARY, 0o600)
        self.name, self.redirection = quoted(name), f">>{quoted(name)}"
        self._path = name

    def append(self, data: bytes) -> None:
        fd = open_to_append(self._path)
        try:
            write_all(fd, data)
        finally:
            os.close(fd)

    def content(self) -> bytes:
        with open(self._path, "rb", opener=system.open_file) as file:
            return file.read()


def relay(source: int, target: int, sink: Sink) -> bool:
    """Returns whether the source was read to its end. That the reader has left shows only at the next write."""
    try:
        while sink.write(data := os.read(source, CHUNK_BYTES)):
            write_all(target, data)
        return True
    except BrokenPipeError:
        pass
    deadline, most = time.monotonic() + LINGER_S, sink.seen + LINGER_BYTES
    while sink.seen < most and time.monotonic() < deadline:
        if (waiting := read_waiting(source)) is None:
            time.sleep(_TICK_S)
        elif not sink.write(waiting):
            return True
    return False
