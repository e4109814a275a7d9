"""Files that can be read, replaced and removed while others have them open."""

import errno
import msvcrt
import os
import sys
import time
from collections.abc import Callable
from ctypes import Structure, byref, c_uint64, c_void_p
from ctypes.wintypes import DWORD, HANDLE, LPCWSTR
from typing import TypeVar

from boundrun.base.windows.api import checked, function, last_error
from boundrun.base.windows.user import private_attributes

assert sys.platform == "win32"

NO_LINK = 1 << 30  # a flag for `open_file` that the C library does not use
_READ, _WRITE, _SHARE_ALL, _NORMAL = 0x80000000, 0x40000000, 7, 0x80
_APPEND, _WHILE_OPEN = 0x4 | 0x100000, 0x04000000
_CREATE_NEW, _OPEN_EXISTING, _OPEN_ALWAYS = 1, 3, 4
_NO_HANDLE = HANDLE(-1).value
_ACCESS_DENIED, _SHARING_VIOLATION, _LOCK_VIOLATION = 5, 32, 33
_HELD = (_ACCESS_DENIED, _SHARING_VIOLATION)
_AT_ONCE, _EXCLUSIVE = 1, 2
# A lock keeps readers off its bytes, so it lies far past any file's end. The next byte is for whoever takes over.
_LOCKED_BYTE = 1 << 62
# Another boundrun, a virus scanner or an indexer has a file open for a moment only.
_PAUSES_S = (0.001, 0.005, 0.02, 0.05, 0.15)
_Result = TypeVar("_Result")

_create_file = function("CreateFileW", LPCWSTR, DWORD, DWORD, c_void_p, DWORD, DWORD, HANDLE, gives=HANDLE)
_lock_file = function("LockFileEx", HANDLE, DWORD, DWORD, DWORD, DWORD, c_void_p)
_unlock_file = function("UnlockFileEx", HANDLE, DWORD, DWORD, DWORD, c_void_p)


class _Overlapped(Structure):
    _fields_ = (("status", c_void_p), ("moved", c_void_p), ("offset", c_uint64), ("event", HANDLE))


def open_file(path: str, flags: int, mode: int = 0o777) -> int:
    """As `os.open`, but always binary, and without keeping others from removing the file."""
    if flags & NO_LINK and os.path.islink(path):
        raise OSError(errno.ELOOP, "it is a link", path)
    access = _READ | _WRITE if flags & os.O_RDWR else _WRITE if flags & os.O_WRONLY else _READ
    how = _OPEN_EXISTING if not flags & os.O_CREAT else _CREATE_NEW if flags & os.O_EXCL else _OPEN_ALWAYS
    attributes = None if mode & 0o077 else byref(private_attributes())

    def attempt() -> int:
        handle: int = _create_file(
            path, access, _SHARE_ALL, attributes, how, _WHILE_OPEN if flags & os.O_TEMPORARY else _NORMAL, None
        )
        if handle == _NO_HANDLE:
            raise last_error(path)
        return handle

    # A file that is just being replaced denies access too. To a writer it is more likely a sandbox that does.
    handle = _patiently(attempt, _HELD if access == _READ else (_SHARING_VIOLATION,))
    fd = msvcrt.open_osfhandle(handle, flags & os.O_APPEND | os.O_NOINHERIT)
    if flags & os.O_TRUNC:
        os.ftruncate(fd, 0)
    return fd


def open_to_append(path: str) -> int:
    """Each write goes to the end in one step, also beside a writer that takes no lock."""
    if (handle := _create_file(path, _APPEND, _SHARE_ALL, None, _OPEN_EXISTING, _NORMAL, None)) == _NO_HANDLE:
        raise last_error(path)
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)


def set_mode(fd: int, mode: int) -> None:
    """`open_file` has settled who may read it, and there is no umask to undo."""


def read_at(fd: int, size: int, offset: int) -> bytes:
    position = os.lseek(fd, 0, os.SEEK_CUR)
    try:
        os.lseek(fd, offset, os.SEEK_SET)
        return os.read(fd, size)
    finally:
        os.lseek(fd, position, os.SEEK_SET)


def lock(fd: int, is_taking_over: bool = False) -> None:
    place = _Overlapped(offset=_LOCKED_BYTE + is_taking_over)
    checked(_lock_file(msvcrt.get_osfhandle(fd), _EXCLUSIVE, 0, 1, 0, byref(place)))


def take_turn_to_append(fd: int) -> None:
    """O_APPEND is a seek and a write here."""
    lock(fd)


def is_locked(path: str) -> bool:
    try:
        with open(path, "rb", buffering=0, opener=open_file) as file:
            handle, place = msvcrt.get_osfhandle(file.fileno()), _Overlapped(offset=_LOCKED_BYTE)
            checked(_lock_file(handle, _AT_ONCE, 0, 2, 0, byref(place)))
            _unlock_file(handle, 0, 2, 0, byref(place))
    except OSError as error:
        return error.winerror == _LOCK_VIOLATION
    return False


def is_still_at(fd: int, path: str) -> bool:
    try:
        with open(path, "rb", buffering=0, opener=open_file) as file:
            return os.path.sameopenfile(fd, file.fileno())
    except FileNotFoundError:
        return False


def move_over(draft: str, path: str, is_held: bool) -> None:
    """No file can take the place of an open one, which therefore gets the new content written into it."""
    try:
        _patiently(lambda: os.replace(draft, path), () if is_held else _HELD)
    except PermissionError:
        with open(draft, "rb", opener=open_file) as new, open(path, "r+b", opener=open_file) as old:
            old.write(new.read())
            old.truncate()
        remove(draft)


def remove(path: str) -> None:
    """An open file that is deleted may block its name until it is closed, so it gets another name first.

    If someone's way of opening it forbids both, it is emptied, and a later sweep removes it.
    """
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    aside = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        _patiently(lambda: os.rename(path, aside), _HELD)
    except PermissionError:
        os.close(open_file(path, os.O_WRONLY | os.O_TRUNC | NO_LINK))
    else:
        os.unlink(aside)


def _patiently(attempt: Callable[[], _Result], passing: tuple[int, ...]) -> _Result:
    for pause in _PAUSES_S:
        try:
            return attempt()
        except PermissionError as error:
            if error.winerror not in passing:
                raise
        time.sleep(pause)
    return attempt()
