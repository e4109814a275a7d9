"""Reads parts of a stored log in flat memory, however large it is."""

import os
from collections.abc import Iterator

from boundrun.base import system
from boundrun.base.clean import SAMPLE_BYTES, has_bare_returns
from boundrun.base.errors import UsageError
from boundrun.base.files import CHUNK_BYTES, read_chunks
from boundrun.base.lead import LONGEST_BYTES
from boundrun.store.record import Record


class Log:
    """A log as it stands when it is opened. Lines count from 1 and end at LF, or else all at CR."""

    def __init__(self, record: Record) -> None:
        try:
            self.fd = system.open_file(record.log, os.O_RDONLY | system.NO_LINK)
        except FileNotFoundError:
            raise UsageError(f"the log of run {record.id} is gone: {record.log}") from None
        self.size = os.fstat(self.fd).st_size
        self._lines = record.lines if record.finished and record.bytes == self.size else 0
        self._is_bare = has_bare_returns(b"".join(self.raw(0, min(self.size, SAMPLE_BYTES))))
        self._lines *= not self._is_bare  # an earlier release counted such a log as one line

    def __enter__(self) -> "Log":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.fd)

    def chunks(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        return (chunk.replace(b"\r", b"\n") if self._is_bare else chunk for chunk in self.raw(start, stop))

    def _read(self, start: int, stop: int) -> bytes:
        return b"".join(self.chunks(start, stop))

    def raw(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        return read_chunks(self.fd, self.size if stop is None else stop, start)

    def before(self, offset: int) -> bytes:
        """Enough of what precedes the offset to tell whether it lies inside a private key."""
        return self._read(max(0, offset - LONGEST_BYTES), offset)

    @property
    def lines(self) -> int:
        if not self._lines and self.size:
            self._lines = sum(chunk.count(b"\n") for chunk in self.chunks()) + self._is_unfinished()
        return self._lines

    def offset_of(self, line: int) -> int:
        """Where the line starts, counted from the nearer end; the log's size for a line past its end."""
        if line <= 1:
            return 0
        if self._lines and line > self._lines // 2:
            return self._after_newline_from_end(self._lines - line + 2 - self._is_unfinished())
        offset, ahead = 0, line - 1
        for chunk in self.chunks():
            here = chunk.count(b"\n")
            if here >= ahead:
                return offset + len(chunk) - len(chunk.split(b"\n", ahead)[-1])
            offset, ahead = offset + len(chunk), ahead - here
        return self.size

    def end_of_last_whole_line(self, start: int, stop: int) -> int:
        """Between two offsets of a growing log. A line that fills a whole chunk is not waited for."""
        look = max(start, stop - CHUNK_BYTES)
        found = self._read(look, stop).rfind(b"\n")
        return look + found + 1 if found >= 0 else start if look == start else stop

    def ends_in_a_long_line(self, lines: int, size: int) -> bool:
        """Whether its last lines take more than so many bytes."""
        return self.size > size and self._read(self.size - size, self.size - 1).count(b"\n") < lines

    def _after_newline_from_end(self, nth: int) -> int:
        if nth < 1:
            return self.size
        end = self.size
        while end:
            start = max(0, end - CHUNK_BYTES)
            chunk = self._read(start, end)
            here = chunk.count(b"\n")
            if here >= nth:
                return start + len(chunk.rsplit(b"\n", nth)[0]) + 1
            end, nth = start, nth - here
        return 0

    def _is_unfinished(self) -> bool:
        return self.size > 0 and self._read(self.size - 1, self.size) != b"\n"
