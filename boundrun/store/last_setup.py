"""Sizes and checksums of a folder's set-up at its last audit, from which the next one works out the drift."""

import hashlib
import json
import os
import time
from typing import Any

from boundrun.base import files
from boundrun.base.folders import state_folder


def load(folder: str) -> dict[str, Any] | None:
    """None if there is none, or if it is damaged."""
    try:
        with open(_path(folder), "rb") as file:
            saved = json.load(file)
        entries = {key: [int(tokens), int(checksum)] for key, (tokens, checksum) in saved["entries"].items()}
        time.localtime(saved["time"] + 0.0)  # raises for what is not a date
    except (OSError, ValueError, TypeError, KeyError, AttributeError, OverflowError):
        return None
    return {"time": saved["time"], "entries": entries} if all(key.count(" ") >= 2 for key in entries) else None


def save(folder: str, entries: dict[str, list[int]]) -> None:
    files.replace(_path(folder), json.dumps({"time": time.time(), "entries": entries}).encode())


def _path(folder: str) -> str:
    return os.path.join(state_folder(), "setups", hashlib.sha256(os.fsencode(folder)).hexdigest()[:16] + ".json")
