"""Where output goes: the log file, and memory for what the file cannot take."""

from __future__ import annotations

import os

from boundrun.base import system
from boundrun.base.errors import reason
from boundrun.base.files import read_chunks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    class Copy(Protocol):
        def write(self, data: bytes) -> None: ...
        def finish(self) -> None: ...


PIPE_BYTES = 1 << 20  # what the command's pipe holds
# For how long a tap reads on after its reader has left, as `head` does. With the shell's own ending, a server is gone
# within 2 s. An endless flood must not fill the disk meanwhile.
LINGER_S, LINGER_BYTES = 1.5, 64 << 20
_END_BYTES = 4 << 20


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
        self._copy = copy

    @property
    def direct_room(self) -> int:
        """How much may be put straight into the file, and then be reported to `count`."""
        return max(0, self._room - self.stored) if self._writable and not self._copy else 0

    def count(self, moved: int) -> int:
        self.seen += moved
        self.stored += moved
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
        return system.read_at(self.fd, min(size, self.stored), max(0, self.stored - size))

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
