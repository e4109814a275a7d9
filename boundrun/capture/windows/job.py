"""A Job Object: the command and all that it starts, whatever becomes of their parents."""

import sys
from ctypes import Structure, byref, c_int64, c_size_t, c_uint64, c_void_p, sizeof
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPCWSTR, UINT

from boundrun.base.windows.api import checked, close_handle, function

assert sys.platform == "win32"

_MAY_LEAVE, _ENDS_WITH_US = 0x800, 0x2000
_MEMBERS, _LIMITS = 3, 9
_MOST_LISTED = 1024
_RIGHTS = 0x1 | 0x100 | 0x800 | 0x100000  # to end it, put it in a job, resume it and wait for it

_create = function("CreateJobObjectW", c_void_p, LPCWSTR, gives=HANDLE)
_open_process = function("OpenProcess", DWORD, BOOL, DWORD, gives=HANDLE)
_assign = function("AssignProcessToJobObject", HANDLE, HANDLE)
_set = function("SetInformationJobObject", HANDLE, DWORD, c_void_p, DWORD)
_query = function("QueryInformationJobObject", HANDLE, DWORD, c_void_p, DWORD, c_void_p)
_end_job = function("TerminateJobObject", HANDLE, UINT)
_end_process = function("TerminateProcess", HANDLE, UINT)
_wait = function("WaitForSingleObject", HANDLE, DWORD, gives=DWORD)
_resume = function("NtResumeProcess", HANDLE, gives=LONG, library="ntdll")


class _BasicLimits(Structure):
    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", DWORD),
        ("working_set", c_size_t * 2),
        ("processes", DWORD),
        ("affinity", c_size_t),
        ("classes", DWORD * 2),
    )


class _Limits(Structure):
    _fields_ = (("basic", _BasicLimits), ("traffic", c_uint64 * 6), ("memory", c_size_t * 4))


class _Members(Structure):
    _fields_ = (("count", DWORD), ("listed", DWORD), ("ids", c_size_t * _MOST_LISTED))


class Job:
    """Takes a suspended process and lets it run. Until `release`, it ends if we are killed, as it would have been.

    Python's and node's children leave every job that lets them, so one that must hold the whole tree `is_closed`.
    """

    def __init__(self, pid: int, is_closed: bool) -> None:
        self._process = checked(_open_process(_RIGHTS, False, pid))
        self._handle = _create(None, None)
        self._limit(_ENDS_WITH_US | (0 if is_closed else _MAY_LEAVE))
        _assign(self._handle, self._process)  # a sandbox may refuse: then only the command itself can be ended
        _resume(self._process)

    def wait_for_command(self, seconds: float) -> None:
        _wait(self._process, max(0, round(seconds * 1000)))

    def members(self) -> list[int]:
        found = _Members()
        _query(self._handle, _MEMBERS, byref(found), sizeof(found), None)
        return list(found.ids[: found.listed])

    def end(self, status: int) -> None:
        _end_job(self._handle, status)
        _end_process(self._process, status)

    def release(self) -> None:
        """Whoever is left lives on."""
        self._limit(_MAY_LEAVE)
        close_handle(self._handle)
        close_handle(self._process)

    def _limit(self, flags: int) -> None:
        _set(self._handle, _LIMITS, byref(_Limits(_BasicLimits(flags=flags))), sizeof(_Limits))
