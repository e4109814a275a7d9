"""Consoles and pipes."""

import errno
import msvcrt
import os
import sys
from ctypes import byref, c_void_p
from ctypes.wintypes import DWORD, HANDLE

from boundrun.base.windows.api import function

assert sys.platform == "win32"

_ESCAPE_CODES = 0x1 | 0x4  # processed output, and virtual terminal processing
_get_mode = function("GetConsoleMode", HANDLE, c_void_p)
_set_mode = function("SetConsoleMode", HANDLE, DWORD)


def console_mode(fd: int) -> int | None:
    mode = DWORD()
    return mode.value if os.isatty(fd) and _get_mode(msvcrt.get_osfhandle(fd), byref(mode)) else None


def is_terminal(fd: int) -> bool:
    """`os.isatty` takes NUL for one."""
    return console_mode(fd) is not None


def write(fd: int, data: bytes | memoryview) -> int:
    """A console is given text, since it would read bytes in a code page of its own."""
    if (mode := console_mode(fd)) is not None:
        handle = msvcrt.get_osfhandle(fd)
        _set_mode(handle, mode | _ESCAPE_CODES)
        try:
            with open(fd, "wb", buffering=0, closefd=False) as console:
                return console.write(data) or len(data)  # half a character is not waited for
        finally:
            _set_mode(handle, mode)
    try:
        return os.write(fd, data)
    except OSError as error:
        if error.errno == errno.EINVAL:  # the C library's word for a pipe whose reader has left
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        raise
