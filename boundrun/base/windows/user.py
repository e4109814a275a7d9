"""Who the user is, where the user's files lie, and how they are kept private."""

import os
import sys
from ctypes import Structure, byref, c_void_p, create_string_buffer, sizeof
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPWSTR
from functools import cache, partial

from boundrun.base.windows.api import checked, close_handle, free, function

assert sys.platform == "win32"

_security = partial(function, library="advapi32")
_THIS_PROCESS, _TOKEN_QUERY, _TOKEN_USER, _TOKEN_OWNER = -1, 8, 1, 4
_FILE_OBJECT, _OWNER_INFORMATION, _SDDL_REVISION = 1, 1, 1
_TOKEN_BYTES = 256  # a SID has at most 68
_FOLDERS = {
    "state": ("LOCALAPPDATA", "Local"),
    "settings": ("APPDATA", "Roaming"),
    "temporary": ("TEMP", "Local\\Temp"),
}


class Attributes(Structure):
    _fields_ = (("size", DWORD), ("descriptor", c_void_p), ("is_inherited", BOOL))


def usual_folder(purpose: str) -> str:
    variable, name = _FOLDERS[purpose]
    folder = os.environ.get(variable, "")
    return folder if os.path.isabs(folder) else os.path.expanduser(f"~\\AppData\\{name}")


def user_id() -> int:
    """The part of the SID that tells the users of one machine apart."""
    return int(_own_sid(_TOKEN_USER).rpartition("-")[2])


def is_private(path: str, status: os.stat_result, denied: int) -> bool:
    """The owner alone decides here. What an elevated process makes belongs to the administrators."""
    owner, descriptor = c_void_p(), c_void_p()
    look_up = _security("GetNamedSecurityInfoW", LPCWSTR, DWORD, DWORD, *[c_void_p] * 5, gives=DWORD)
    if status.st_reparse_tag or look_up(
        path, _FILE_OBJECT, _OWNER_INFORMATION, byref(owner), None, None, None, byref(descriptor)
    ):
        return False
    try:
        return _spelled(owner) in (_own_sid(_TOKEN_USER), _own_sid(_TOKEN_OWNER))
    finally:
        free(descriptor)


@cache
def private_attributes() -> Attributes:
    """For a file that only the user and the system may open, whatever its folder allows."""
    descriptor, rules = c_void_p(), f"D:P(A;;FA;;;{_own_sid(_TOKEN_USER)})(A;;FA;;;SY)"
    convert = _security("ConvertStringSecurityDescriptorToSecurityDescriptorW", LPCWSTR, DWORD, c_void_p, c_void_p)
    checked(convert(rules, _SDDL_REVISION, byref(descriptor), None))
    return Attributes(sizeof(Attributes), descriptor, False)


@cache
def _own_sid(kind: int) -> str:
    token, answer = HANDLE(), create_string_buffer(_TOKEN_BYTES)
    checked(_security("OpenProcessToken", HANDLE, DWORD, c_void_p)(_THIS_PROCESS, _TOKEN_QUERY, byref(token)))
    try:
        ask = _security("GetTokenInformation", HANDLE, DWORD, c_void_p, DWORD, c_void_p)
        checked(ask(token, kind, answer, len(answer), byref(DWORD())))
    finally:
        close_handle(token)
    return _spelled(c_void_p.from_buffer(answer))


def _spelled(sid: c_void_p) -> str:
    text = LPWSTR()
    checked(_security("ConvertSidToStringSidW", c_void_p, c_void_p)(sid, byref(text)))
    try:
        return text.value or ""
    finally:
        free(text)
