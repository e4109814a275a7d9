"""Calls into Windows, for what Python's public modules do not offer."""

import ctypes
import sys
from collections.abc import Callable
from ctypes.wintypes import BOOL, HANDLE
from typing import Any

assert sys.platform == "win32"


def function(name: str, *takes: Any, gives: Any = BOOL, library: str = "kernel32") -> Callable[..., Any]:
    call: Callable[..., Any] = ctypes.WINFUNCTYPE(gives, *takes, use_last_error=True)((name, ctypes.WinDLL(library)))
    return call


def last_error(path: str | None = None) -> OSError:
    code = ctypes.get_last_error()
    return OSError(None, ctypes.FormatError(code).strip().rstrip("."), path, code)


def checked(result: Any) -> Any:
    if not result:
        raise last_error()
    return result


close_handle = function("CloseHandle", HANDLE)
free = function("LocalFree", ctypes.c_void_p, gives=ctypes.c_void_p)
