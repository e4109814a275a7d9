"""Run ids, logs, records and retention. This file finds the places that hold them."""

from __future__ import annotations

import errno
import os
import stat

from boundrun.base import system
from boundrun.base.files import make_private_folder, open_private, write_all
from boundrun.base.folders import state_folder
from boundrun.hosts import HOSTS

_SHARED_ON_MACOS = "/tmp"  # holds the sandbox's folder there, whatever TMPDIR says


def temporary_folder() -> str:
    """For sandboxes, in which the state folder cannot be written."""
    return os.path.join(system.usual_folder("temporary"), f"boundrun-{system.user_id()}")


def claim_temporary_folder() -> str:
    folder = temporary_folder()
    if not os.path.lexists(folder):
        make_private_folder(folder)
    if not _is_ours_alone(folder):
        raise PermissionError(errno.EACCES, f"{folder} is not a private folder of this user")
    return folder


def append_anywhere(name: str, data: bytes, most_bytes: int | None = None) -> None:
    """Add to the named file of the first store that can be written, if any can. Past its size it begins anew."""
    for find_root in (state_folder, claim_temporary_folder):
        try:
            fd = open_private(os.path.join(find_root(), name), os.O_WRONLY | os.O_APPEND)
            try:
                system.take_turn_to_append(fd)
                if most_bytes and os.fstat(fd).st_size > most_bytes:
                    os.ftruncate(fd, 0)
                write_all(fd, data)
            finally:
                os.close(fd)
        except OSError:
            continue
        return


def searched_folders() -> list[str]:
    """A host's sandbox may move TMPDIR, so those inside it and those outside look in each other's folders too."""
    own, name = os.path.split(temporary_folder())
    bases = [own]
    for signs in (signs for signs in HOSTS.values() if signs.sandbox):
        sandbox = signs.sandbox.format(uid=system.user_id())
        if os.path.basename(own) == sandbox:
            bases += [os.path.dirname(own), *system.users_temporary_folder()]
        holders = (own, os.environ.get(signs.sandbox_base) or system.system_folder(own, _SHARED_ON_MACOS, own))
        inside = (os.path.join(holder, sandbox) for holder in dict.fromkeys(holders) if os.path.isabs(holder))
        # Whoever can write in such a folder could swap the store inside it after we have looked.
        bases += [folder for folder in inside if _is_ours_alone(folder, denied=0o022)]
    stores = filter(_is_ours_alone, (os.path.join(base, name) for base in bases))
    distinct: dict[str, str] = {}
    for store in stores:
        distinct.setdefault(os.path.realpath(store), store)
    return [state_folder(), *distinct.values()]


def _is_ours_alone(folder: str, denied: int = 0o077) -> bool:
    """Anyone can plant a link or a folder at a known name under /tmp."""
    try:
        status = os.lstat(folder)
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and system.is_private(folder, status, denied)
