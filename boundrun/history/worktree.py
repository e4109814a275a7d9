"""A fingerprint of the commit and the working tree, to tell a flaky test from an edit."""

from __future__ import annotations

import os
import time
import zlib

from boundrun.capture import Probe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.store.record import Record

_PATIENCE_S = 1.0
_CLOCK_S = 0.01  # by which a file's time may lag
_CODE_VARIABLES = ("VIRTUAL_ENV", "PYTHONPATH", "NODE_PATH")
_PASSING_VARIABLES = ("_", "SHLVL", "OLDPWD", "_ID")
_MOST_READ_BYTES = 8 << 20
_MOST_CHANGED_FILES = 2000
# In `git status --porcelain=v2`, the number of fields before the path.
_FIELDS = {b"1": 8, b"2": 9, b"u": 10, b"?": 1}


def git(project: str, *arguments: str) -> Probe:
    """Takes no lock, so that it never gets in the way of the user's own git."""
    return Probe(["git", "--no-optional-locks", "--literal-pathspecs", "-C", project, *arguments])


class Look:
    """git works while the summary is being made."""

    def __init__(self, project: str) -> None:
        self._project = project
        options = ("--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-uall", "-z")
        self._probe = git(project, "status", *options) if os.path.lexists(os.path.join(project, ".git")) else None

    def fingerprint(self) -> str | None:
        """None outside git, and where the answer would take long or be unsure."""
        status = self._probe.output(_PATIENCE_S) if self._probe else None
        self._probe = None
        if status is None or status.count(b"\0") > _MOST_CHANGED_FILES:
            return None
        checksum, room = 0, _MOST_READ_BYTES
        for entry in status.split(b"\0"):
            if entry.startswith(b"# branch.oid"):
                checksum = zlib.crc32(entry, checksum)
            elif entry[:1] in _FIELDS:
                name = entry.split(b" ", _FIELDS[entry[:1]])[-1]
                path = os.path.join(os.fsencode(self._project), name)
                if os.path.isdir(path) and not os.path.islink(path):  # a repository inside, whose edits do not show
                    return None
                if not _is_by_product(name):
                    content = _content(path, room)
                    checksum, room = zlib.crc32(name + b"\0" + content, checksum), room - len(content)
        return f"{checksum:08x}"


def _is_by_product(name: bytes) -> bool:
    """Running Python's tests writes these, in projects that have not told git to ignore them."""
    return b"__pycache__/" in name


def _content(path: bytes, room: int) -> bytes:
    try:
        status = os.lstat(path)
        if status.st_size > room or os.path.islink(path) or not os.path.isfile(path):
            return b"%d %d" % (status.st_size, status.st_mtime_ns)
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b"gone"


def untouched_between(project: str, runs: list[Record]) -> bool:
    """Whether no file was written from the end of each run to the start of the next, not even one that git ignores.

    False if that cannot be told quickly.
    """
    from contextlib import suppress
    from itertools import pairwise

    pauses = [(run.started + (run.duration_s or 0), later.started - _CLOCK_S) for run, later in pairwise(runs)]
    outside = [path for name in _CODE_VARIABLES for path in os.environ.get(name, "").split(os.pathsep) if path]
    ours = {path for run in runs for path in (run.root, os.path.dirname(run.log))}
    deadline = time.monotonic() + _PATIENCE_S
    for top in (project, *outside):
        for folder, below, names in os.walk(top):
            below[:] = [name for name in below if name != ".git" and os.path.join(folder, name) not in ours]
            for name in names:
                with suppress(OSError):
                    status = os.stat(os.path.join(folder, name))
                    times = (status.st_ctime, status.st_mtime)  # on Windows, the first is when the file was made
                    if any(start <= at <= end for at in times for start, end in pauses) and "__pycache__" not in folder:
                        return False
            if time.monotonic() > deadline:
                return False
    return True


def environment() -> int:
    """A checksum of the variables that are not new in every call."""
    lasting = (f"{name}={value}" for name, value in os.environ.items() if not name.endswith(_PASSING_VARIABLES))
    return zlib.crc32("\0".join(sorted(lasting)).encode(errors="replace"))
