"""Where each conversation's transcript lies, and its working state as last saved, for when the transcript is gone."""

from __future__ import annotations

import os
import time
from itertools import islice

from boundrun.base import files, jsontext
from boundrun.base.folders import state_folder
from boundrun.store import journal
from boundrun.store.gauges import DAY_S, digest, sealed, unsealed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
_LISTED = 50


def _path(conversation: str) -> str:
    return os.path.join(state_folder(), "checkpoints", digest(conversation))


def _list_of(project: str) -> str:
    return os.path.join(state_folder(), "checkpoints", f"project-{digest(project)}")


def save(conversation: str, project: str, data: dict[str, Any], keep_days: float) -> None:
    body = jsontext.dumps({**data, "conversation": conversation, "project": project, "saved": time.time()})
    files.replace(_path(conversation), sealed(FORMAT, body.encode()))
    with journal.Locked(_list_of(project)) as listed:
        name = digest(conversation)
        listed.replace([*(other for other in listed.lines()[-_LISTED:] if other != name), name])
    sweep(max(keep_days, 1))


def load(conversation: str) -> dict[str, Any]:
    """Empty if there is none, or if it is damaged or of another format."""
    return _read(_path(conversation))


def of_project(project: str) -> list[dict[str, Any]]:
    """The last one saved comes first."""
    names = islice(journal.newest_first(_list_of(project)), 5)
    found = (_read(os.path.join(state_folder(), "checkpoints", name)) for name in names if name.isalnum())
    return [data for data in found if data.get("project") == project]


def sweep(keep_days: float) -> None:
    files.remove_older(os.path.dirname(_path("")), keep_days * DAY_S)


def _read(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            body = unsealed(FORMAT, file.read())
    except OSError:
        return {}
    return dict(jsontext.loads(body.decode())) if body else {}
