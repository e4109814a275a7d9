"""Keeps the logs of a `log_dir` out of git's sight, and nothing else."""

import errno
import os

from boundrun.base import files

_OWN_FOLDER = "boundrun-logs"
_IGNORE_FILE = ".gitignore"
_IGNORE_OURS = b"/.gitignore\n/" + b"[0-9]" * 8 + b"-" + b"[0-9]" * 6 + b"-*.log\n"
_IGNORE_ALL = b"*\n"  # as the first release wrote it


def prepared(folder: str, apart: bool) -> str:
    """Where the logs go. A folder that holds other files is its owner's to ignore, so `apart` takes one inside it."""
    files.make_private_folder(folder)
    with os.scandir(folder) as entries:
        is_empty = next(entries, None) is None
    if not is_empty:
        if not apart or _ignores_logs(folder):
            return folder
        folder = os.path.join(folder, _OWN_FOLDER)
        if os.path.islink(folder):
            raise OSError(errno.ELOOP, f"{_OWN_FOLDER} is a link")
        files.make_private_folder(folder)
    if not os.path.lexists(ignore_file := os.path.join(folder, _IGNORE_FILE)):
        files.replace(ignore_file, _IGNORE_OURS)
    return folder


def _ignores_logs(folder: str) -> bool:
    path = os.path.join(folder, _IGNORE_FILE)
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(_IGNORE_OURS) + 1) in (_IGNORE_OURS, _IGNORE_ALL)
