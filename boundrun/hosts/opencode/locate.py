"""Where opencode keeps its conversations: all in one database."""

import os
from glob import escape

from boundrun.base.files import matching
from boundrun.base.folders import folder_from

COMPACTION = b""  # it cannot be searched as text


def transcript_of(conversation: str) -> str | None:
    return database_of("opencode")


def database_of(program: str) -> str | None:
    """A build from another channel has that channel in the file's name."""
    folder = os.path.join(folder_from("XDG_DATA_HOME", "~/.local/share"), program)
    found = matching(folder, escape(os.environ.get(f"{program.upper()}_DB", "")) or f"{program}*.db")
    return max(found, key=os.path.getmtime, default=None)


def conversations_in(project: str) -> list[tuple[float, str]]:
    """Its plugin leaves a checkpoint of each, so none has to be looked for."""
    return []
