"""Settings files as they were last parsed: importing tomllib would add a third to every short run."""

from __future__ import annotations

import os

from boundrun.base import files, jsontext
from boundrun.base.folders import state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def recall(path: str, text: str) -> dict[str, Any] | None:
    """The table, if the file had this very text."""
    try:
        with open(_place(path), "rb") as file:
            known_text, table = jsontext.loads(file.read().decode())
    except (OSError, ValueError, TypeError):
        return None
    return table if known_text == text and isinstance(table, dict) else None


def remember(path: str, text: str, table: dict[str, Any]) -> None:
    try:
        files.replace(_place(path), jsontext.dumps([text, table]).encode())
    except (OSError, RecursionError):  # it is parsed again next time
        pass


def _place(path: str) -> str:
    return os.path.join(state_folder(), "parsed", files.name_for(path))
