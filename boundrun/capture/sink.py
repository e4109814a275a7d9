"""Where output goes: the log file, and memory for what the file cannot take."""

from __future__ import annotations

import errno
import os
import time

from boundrun.base.errors import reason
from boundrun.base.files import CHUNK_BYTES, read_chunks
from boundrun.capture.spawn import large_pipe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    class Copy(Protocol):
        def write(self, data: bytes) -> None: ...
        def finish(self) -> None: ...


_END_BYTES = 4 << 20
_FLOOD_BYTES = 1 << 20
# Waking us for each small write doubles the writer's time. No writer fills the pipe in this pause.
_GATHER_S = 0.0001


class Sink:
    """Takes any amount of output. Once the file is full or fails, only the two ends of the rest are held."""

    def __init__(self, fd: int | None, limit: int) -> None:
        self.fd, self.limit = fd, limit
        self.seen = 0
        self.stored = 0
        self.dropped = 0
        self.failure = ""
        self._end_bytes = min(_END_BYTES, limit // 4)
        self._room = limit - self._end_bytes
        self._copy: Copy | None = None
        self._splice = hasattr(os, "splice")
        self._relay: tuple[int, int] | None = None
        self._writable = fd is not None
        self._finished = False
        self._start = bytearray()
        self._end = bytearray()

    def __enter__(self) -> Sink:
        return self

    def __exit__(self, *_: object) -> None:
        if self.fd is not None:
            os.close(self.fd)

    def copy_to(self, copy: Copy) -> None:
        """From now on."""
        self._copy, self._splice = copy, False

    def pull(self, source: int) -> int | None:
        """Move what is waiting. Returns its size: 0 at the end of input, None if nothing waits."""
        try:
            moved = self._spliced(source)
            if moved is None:
                moved = self.write(os.read(source, CHUNK_BYTES))
        except BlockingIOError:
            return None
        except OSError as error:
            if error.errno != errno.EIO:  # how a terminal says that its other side is closed
                raise
            return 0
        return moved

    def write(self, data: bytes) -> int:
        self.seen += len(data)
        if self._copy:
            self._copy.write(data)
        rest = self._store(data, self._room)
        if not self._writable and not self._end:
            space = self._end_bytes - len(self._start)
            self._start += rest[:space]
            rest = rest[space:]
        self._end += rest
        if len(self._end) > 2 * self._end_bytes:
            self._trim()
        return len(data)

    def finish(self) -> None:
        """Put the held end into the file, if it can take it. Later calls do nothing."""
        if self._finished:
            return
        self._finished = True
        for end in self._relay or ():
            os.close(end)
        if self._copy:
            self._copy.finish()
        self._trim()
        if self.dropped:
            self._end[:0] = b"\n--- boundrun dropped %d bytes of output here ---\n" % self.dropped
        self._end[:] = self._store(bytes(self._end), self.stored + len(self._end))

    def state(self) -> tuple[int, int, int, str, bytes, bytes]:
        """Of a finished one, for `resume` in another process."""
        return self.seen, self.stored, self.dropped, self.failure, bytes(self._start), bytes(self._end)

    def resume(self, state: tuple[int, int, int, str, bytes, bytes]) -> None:
        self.seen, self.stored, self.dropped, self.failure, self._start[:], self._end[:] = state

    @property
    def size(self) -> int:
        """How many bytes `chunks` gives."""
        return self.stored + len(self._start) + len(self._end)

    def chunks(self) -> Iterator[bytes]:
        if self.fd is not None:
            yield from read_chunks(self.fd, self.stored)
        yield bytes(self._start)
        yield bytes(self._end)

    def last(self, size: int) -> bytes:
        held = bytes((self._end or self._start)[-size:])
        if held or self.fd is None:
            return held
        return os.pread(self.fd, min(size, self.stored), max(0, self.stored - size))

    def _spliced(self, source: int) -> int | None:
        if not (self._splice and self._writable and self.fd is not None and self.stored < self._room):
            return None
        most = min(CHUNK_BYTES, self._room - self.stored)
        try:
            if self.stored >= _FLOOD_BYTES:
                return self._relayed(source, self.fd, most)
            return self._counted(os.splice(source, self.fd, most))
        except BlockingIOError:
            raise
        except OSError:  # not a pipe, or the disk is full: a plain write finds out which
            self._splice = False
            return None

    def _relayed(self, source: int, log: int, most: int) -> int:
        """Through a pipe of our own, since a splice keeps the command out of its pipe while the disk is written."""
        reader, writer = self._relay = self._relay or large_pipe()
        moved = left = os.splice(source, writer, most)
        try:
            while left:
                left -= self._counted(os.splice(reader, log, left))
        except OSError:
            self._splice = False
            self.write(os.read(reader, left))
        if 0 < moved < CHUNK_BYTES // 4:
            time.sleep(_GATHER_S)
        return moved

    def _counted(self, moved: int) -> int:
        self.seen += moved
        self.stored += moved
        return moved

    def _store(self, data: bytes, room: int) -> bytes:
        """Write as much as the file takes, and return the rest."""
        while data and self._writable and self.fd is not None and self.stored < room:
            try:
                written = os.write(self.fd, data[: room - self.stored])
            except OSError as error:
                self._writable, self.failure = False, reason(error)
                break
            self.stored += written
            data = data[written:]
        return data

    def _trim(self) -> None:
        excess = max(0, len(self._end) - self._end_bytes)
        self.dropped += excess
        del self._end[:excess]
