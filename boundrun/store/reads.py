"""Copies of the files that a conversation was given whole, so that a re-read can be told as a change."""

import os
import time
from contextlib import suppress
from typing import Any

from boundrun.base import files, jsontext
from boundrun.base.folders import state_folder
from boundrun.store import claim_temporary_folder, gauges, searched_folders

FORMAT = 1
LARGEST_COPY_BYTES = 1 << 20
MOST_COPIES = 200  # of one conversation
_FOLDER = "reads"
_DAY_S = 86400
_PER_NEW_FILE = 8


class Copy:
    """The place of one file's copy. `key` tells the files and the readers of a conversation apart."""

    def __init__(self, conversation: str, key: str, keep_days: float) -> None:
        self._conversation, self._keep_days = conversation, keep_days
        self._name = f"{gauges.digest(conversation)}.{gauges.digest(key)}.copy"
        self._era = _era(conversation)

    def load(self) -> tuple[str, dict[str, Any]] | None:
        """The text and the facts saved with it, unless it is missing, damaged, too old or forgotten."""
        try:
            path = max(filter(os.path.exists, _paths(self._name)), key=os.path.getmtime)
            if os.path.getmtime(path) < time.time() - self._keep_days * _DAY_S:
                return None
            with open(path, "rb") as file:
                body = gauges.unsealed(FORMAT, file.read())
        except (OSError, ValueError):
            return None
        if not body.startswith(self._era):
            return None
        facts, _, text = body.removeprefix(self._era).decode(errors="surrogatepass").partition("\n")
        return text, jsontext.loads(facts)

    def save(self, text: str, facts: dict[str, Any]) -> bool:
        """Returns whether it was kept."""
        self.drop()
        body = f"{jsontext.dumps(facts)}\n{text}".encode(errors="surrogatepass")
        if len(body) > LARGEST_COPY_BYTES or not self._keep_days:
            return False
        if root := _write(self._name, gauges.sealed(FORMAT, self._era + body)):
            sweep(root, max(self._keep_days, 1), _PER_NEW_FILE)
            with suppress(OSError):  # another boundrun was quicker
                _remove(sorted(_copies(root, self._conversation), key=os.path.getmtime)[:-MOST_COPIES])
        return root is not None

    def drop(self) -> None:
        _remove(_paths(self._name))


def forget(conversation: str) -> None:
    """Copies made in a sandbox may be out of reach, but the sandbox can read that a new era has begun."""
    _write(_era_name(conversation), os.urandom(8).hex().encode())
    for root in searched_folders():
        _remove(_copies(root, conversation))


def sweep(root: str, keep_days: float, most: int | None = None) -> None:
    files.remove_older(os.path.join(root, _FOLDER), keep_days * gauges.DAY_S, most)


def _era_name(conversation: str) -> str:
    return f"{gauges.digest(conversation)}.era"


def _era(conversation: str) -> bytes:
    marks = b""
    for path in _paths(_era_name(conversation)):
        with suppress(OSError), open(path, "rb") as file:
            marks += file.read()
    return gauges.digest(marks).encode()


def _paths(name: str) -> list[str]:
    return [os.path.join(root, _FOLDER, name) for root in searched_folders()]


def _copies(root: str, conversation: str) -> list[str]:
    folder, start = os.path.join(root, _FOLDER), gauges.digest(conversation)
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [os.path.join(folder, name) for name in names if name.startswith(start) and name.endswith(".copy")]


def _write(name: str, data: bytes) -> str | None:
    """Returns the store that took it, if any did."""
    for find_root in (state_folder, claim_temporary_folder):
        with suppress(OSError):
            files.replace(os.path.join(root := find_root(), _FOLDER, name), data)
            return root
    return None


def _remove(paths: list[str]) -> None:
    for path in paths:
        with suppress(OSError):  # it is gone, or read-only from a sandbox
            os.unlink(path)
