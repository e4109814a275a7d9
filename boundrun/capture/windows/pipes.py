"""Makes the command's pipe, and drains it without ever blocking."""

import msvcrt
import os
import sys
from ctypes import byref, c_void_p
from ctypes.wintypes import DWORD, HANDLE

from boundrun.base.files import CHUNK_BYTES
from boundrun.base.windows.api import checked, function
from boundrun.capture.sink import PIPE_BYTES, Sink

assert sys.platform == "win32"

_create = function("CreatePipe", c_void_p, c_void_p, c_void_p, DWORD)
_peek = function("PeekNamedPipe", HANDLE, c_void_p, DWORD, c_void_p, c_void_p, c_void_p)


def large_pipe() -> tuple[int, int]:
    ends = HANDLE(), HANDLE()
    checked(_create(*map(byref, ends), None, PIPE_BYTES))
    reader, writer = (msvcrt.open_osfhandle(end.value or 0, os.O_NOINHERIT) for end in ends)
    return reader, writer


def read_waiting(pipe: int) -> bytes | None:
    """Empty at the end of input, and None if nothing waits."""
    waiting = DWORD()
    if not _peek(msvcrt.get_osfhandle(pipe), None, 0, None, byref(waiting), None):
        return b""
    return os.read(pipe, min(waiting.value, CHUNK_BYTES)) if waiting.value else None


class Pump:
    def __init__(self, source: int, sink: Sink) -> None:
        self._source, self._sink = source, sink

    def pull(self) -> int | None:
        data = read_waiting(self._source)
        return None if data is None else self._sink.write(data)

    def close(self) -> None:
        os.close(self._source)
