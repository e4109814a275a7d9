"""The operations on files and terminals that differ by system. Here is what they are to do, and how on POSIX."""

import os
import sys

if sys.platform == "win32":
    from boundrun.base.windows.files import (
        NO_LINK,
        is_locked,
        is_still_at,
        lock,
        move_over,
        open_file,
        read_at,
        remove,
        set_mode,
        take_turn_to_append,
    )
    from boundrun.base.windows.streams import is_terminal, write
    from boundrun.base.windows.user import is_private, user_id, usual_folder

    HAS_SH, MOST_STATUS = False, 0xFFFFFFFF
else:
    import fcntl

    HAS_SH = True  # whether hosts can start the sh scripts that `init` writes
    MOST_STATUS = 255
    NO_LINK = os.O_NOFOLLOW
    open_file, read_at, write, remove, set_mode = os.open, os.pread, os.write, os.unlink, os.fchmod
    is_terminal, user_id = os.isatty, os.geteuid

    def lock(fd: int) -> None:
        """Wait until no other holds the file, and hold it until it is closed. Readers are not kept out."""
        fcntl.flock(fd, fcntl.LOCK_EX)

    def is_locked(path: str) -> bool:
        try:
            with open(path, "rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def take_turn_to_append(fd: int) -> None:
        """Keep two writers off the same place, which O_APPEND does here by itself."""

    def is_still_at(fd: int, path: str) -> bool:
        """Whether the file has been neither replaced nor removed since it was opened."""
        return os.fstat(fd).st_nlink > 0

    def move_over(draft: str, path: str, is_held: bool) -> None:
        os.replace(draft, path)

    def is_private(path: str, status: os.stat_result, denied: int) -> bool:
        """Whether it is this user's, and has none of the `denied` bits in its mode."""
        return status.st_uid == os.geteuid() and not status.st_mode & denied

    def usual_folder(purpose: str) -> str:
        """For a user's `state`, `settings` or `temporary` files."""
        if purpose == "temporary":
            return folder if os.path.isabs(folder := os.environ.get("TMPDIR", "")) else "/tmp"
        return os.path.expanduser("~/.local/state" if purpose == "state" else "~/.config")


def system_folder(linux: str, macos: str, windows: str) -> str:
    """The one of this system."""
    return {"darwin": macos, "win32": windows}.get(sys.platform, linux)


_DARWIN_USER_TEMP_DIR = 65537  # from unistd.h; Python has no name for it


def users_temporary_folder() -> list[str]:
    """What TMPDIR is outside a sandbox on macOS, where each user has their own."""
    if sys.platform != "darwin":
        return []
    try:
        folder = os.confstr(_DARWIN_USER_TEMP_DIR)
    except OSError:
        folder = None
    return [folder] if folder else []


def signed(status: int) -> int:
    """Python exits with a status of 32 bits only if it is given as a signed number."""
    return status - (status & 1 << 31) * 2


__all__ = [
    "HAS_SH", "MOST_STATUS", "NO_LINK", "is_locked", "is_private", "is_still_at", "is_terminal", "lock", "move_over",
    "open_file", "read_at", "remove", "set_mode", "signed", "system_folder", "take_turn_to_append", "user_id",
    "users_temporary_folder", "usual_folder", "write",
]  # fmt: skip
