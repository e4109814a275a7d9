"""Makes pipes, waits for them, and drains them."""

import errno
import fcntl
import os
import select
import sys
import time

from boundrun.base.files import CHUNK_BYTES
from boundrun.capture.sink import PIPE_BYTES, Sink

_FLOOD_BYTES = 1 << 20
# Waking us for each small write doubles the writer's time. No writer fills the pipe in this pause.
_GATHER_S = 0.0001


def readable(fds: list[int], seconds: float) -> list[int]:
    if sys.platform == "darwin":  # its poll(2) does not work on terminals
        return select.select(fds, [], [], max(seconds, 0))[0]
    poll = select.poll()
    for fd in fds:
        poll.register(fd, select.POLLIN)
    return [fd for fd, _ in poll.poll(max(seconds, 0) * 1000)]


def large_channel() -> tuple[int, int]:
    """A pipe on macOS holds 64 KiB at most, and a socket what it is told to. /dev/stderr reopens either there."""
    if hasattr(fcntl, "F_SETPIPE_SZ"):
        return large_pipe()
    import socket

    reader, writer = socket.socketpair()
    try:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, PIPE_BYTES)
        writer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, PIPE_BYTES)
    except OSError:  # more than kern.ipc.maxsockbuf allows
        pass
    return reader.detach(), writer.detach()


def large_pipe() -> tuple[int, int]:
    reader, writer = os.pipe()
    enlarge(writer)
    return reader, writer


def enlarge(pipe: int) -> None:
    """A program that writes without blocking and exits at once loses what the pipe cannot hold."""
    try:
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    except (AttributeError, OSError):  # macOS, or the user's share of pipe memory is used up
        pass


class Pump:
    """Moves output into a sink, by splice where there is one."""

    def __init__(self, source: int, sink: Sink) -> None:
        self._source, self._sink = source, sink
        self._splice = hasattr(os, "splice")
        self._relay: tuple[int, int] | None = None

    def pull(self) -> int | None:
        try:
            moved = self._spliced()
            return self._sink.write(os.read(self._source, CHUNK_BYTES)) if moved is None else moved
        except BlockingIOError:
            return None
        except OSError as error:
            if error.errno != errno.EIO:  # how a terminal says that its other side is closed
                raise
            return 0

    def close(self) -> None:
        for end in (self._source, *(self._relay or ())):
            os.close(end)

    def _spliced(self) -> int | None:
        sink = self._sink
        if not (self._splice and sink.fd is not None and (most := min(CHUNK_BYTES, sink.direct_room))):
            return None
        try:
            if sink.stored >= _FLOOD_BYTES:
                return self._relayed(sink.fd, most)
            return sink.count(os.splice(self._source, sink.fd, most))
        except BlockingIOError:
            raise
        except OSError:  # not a pipe, or the disk is full: a plain write finds out which
            self._splice = False
            return None

    def _relayed(self, log: int, most: int) -> int:
        """Through a pipe of our own, since a splice keeps the command out of its pipe while the disk is written."""
        reader, writer = self._relay = self._relay or large_pipe()
        moved = left = os.splice(self._source, writer, most)
        try:
            while left:
                left -= self._sink.count(os.splice(reader, log, left))
        except OSError:
            self._splice = False
            self._sink.write(os.read(reader, left))
        if 0 < moved < CHUNK_BYTES // 4:
            time.sleep(_GATHER_S)
        return moved
