"""Where the store lies."""

from __future__ import annotations

import errno
import os
import stat

from boundrun.files import make_private_folder


def state_folder() -> str:
    if moved := os.environ.get("BOUNDRUN_HOME"):
        return os.path.abspath(os.path.expanduser(moved))
    base = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.local/state"), "boundrun")


def temporary_folder() -> str:
    """For sandboxes, in which the state folder cannot be written."""
    base = os.environ.get("TMPDIR", "")
    return os.path.join(base if os.path.isabs(base) else "/tmp", f"boundrun-{os.geteuid()}")


def claim_temporary_folder() -> str:
    folder = temporary_folder()
    if not os.path.lexists(folder):
        make_private_folder(folder)
    if not _is_ours_alone(folder):
        raise PermissionError(errno.EACCES, f"{folder} is not a private folder of this user")
    return folder


def searched_folders() -> list[str]:
    """Claude Code's sandbox moves TMPDIR into a folder of its own, where those outside it have to look too."""
    temporary = temporary_folder()
    base, name = os.path.split(temporary)
    sandboxed = os.path.join(base, f"claude-{os.geteuid()}", name)
    return [state_folder(), *filter(_is_ours_alone, (temporary, sandboxed))]


def _is_ours_alone(folder: str) -> bool:
    """Anyone can plant a link or a folder at a known name under /tmp."""
    try:
        status = os.lstat(folder)
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and not status.st_mode & 0o077
