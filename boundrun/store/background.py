"""Marks the calls that a host runs in the background: it tells a hook, but not the shell prefix."""

import os
import zlib

from boundrun.base import files
from boundrun.base.folders import state_folder

# Long enough for a person to answer the prompt that may lie between the hook and the command.
_LIFE_S = 86400


def mark(conversation: str, command: str, in_background: bool) -> None:
    """The shim may run in a sandbox, so marks are taken away here too."""
    path = _path(conversation, command)
    if not in_background:
        files.remove(path)
        return
    files.replace(path, b"")
    files.remove_older(os.path.dirname(path), _LIFE_S)


def is_marked(conversation: str, command: str) -> bool:
    return os.path.exists(_path(conversation, command))


def _path(conversation: str, command: str) -> str:
    # Letters and digits alone, since the client may re-quote the command or add a redirection on its way to the shim.
    key = "".join(filter(str.isalnum, conversation + command.replace("/dev/null", "")))
    return os.path.join(state_folder(), "background", f"{zlib.crc32(key.encode()):08x}")
