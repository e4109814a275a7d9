"""Copies one pipe to another, and to a log."""

from __future__ import annotations

import os
import select
import time

from boundrun.base.files import CHUNK_BYTES, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.capture.sink import Sink

# After the reader has left, as `head` does. With the shell's own ending, a server is gone within 2 s.
LINGER_S = 1.5
_LINGER_BYTES = 64 << 20  # so that an endless flood does not fill the disk meanwhile


def relay(source: int, target: int, sink: Sink) -> bool:
    """Returns whether the source was read to its end."""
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
    deadline, most = time.monotonic() + LINGER_S, sink.seen + _LINGER_BYTES
    while sink.seen < most and (left := deadline - time.monotonic()) > 0 and waiting.poll(left * 1000):
        if not sink.write(os.read(source, CHUNK_BYTES)):
            return True
    return False
