"""The file of a project's failing tests. There is none while none fails, which a short run can see at once."""

from __future__ import annotations

import os

from boundrun.base import files, jsontext
from boundrun.store import searched_folders
from boundrun.store.journal import Locked, journal_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1


def _path(root: str, project: str) -> str:
    return journal_path(root, "known", project)


def exists(project: str) -> bool:
    return any(os.path.exists(_path(root, project)) for root in searched_folders())


def held(root: str) -> Locked:
    """Against every other run that ends in this store, from `load` to `save`."""
    return Locked(journal_path(root, "known-lock"))


def load(project: str) -> Any:
    """The rows that were saved last, in whichever store. Empty if they are damaged or of another format."""
    try:
        paths = filter(os.path.exists, (_path(root, project) for root in searched_folders()))
        with open(max(paths, key=os.path.getmtime), "rb") as file:
            data = jsontext.loads(file.read().decode())
        return data["rows"] if (data["format"], data["project"]) == (FORMAT, project) else []
    except (OSError, ValueError, KeyError, TypeError):
        return []


def save(root: str, project: str, rows: list[list[object]]) -> None:
    """An empty list is written only to hide an older file in a store that this run may not write to."""
    if rows or any(os.path.exists(_path(other, project)) for other in searched_folders() if other != root):
        files.replace(
            _path(root, project), jsontext.dumps({"format": FORMAT, "project": project, "rows": rows}).encode()
        )
    else:
        files.remove(_path(root, project))
