"""What went wrong in hooks and shims, which must say nothing themselves. `doctor` reads it."""

from __future__ import annotations

import os
import time

from boundrun.base import jsontext
from boundrun.base.text import fit, printable
from boundrun.hosts.payload import FormatChanged
from boundrun.store import append_anywhere, searched_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAME = "faults.jsonl"
_MOST_BYTES = 200_000
_LISTED = 50


def record(host: str, error: BaseException) -> None:
    text = str(error) if isinstance(error, FormatChanged) else f"{type(error).__name__}: {error}"
    line = jsontext.dumps({"time": time.time(), "host": host, "message": fit(printable(text, redact=True), 400)})
    append_anywhere(_NAME, f"{line}\n".encode(), _MOST_BYTES)


def recent() -> list[dict[str, Any]]:
    """Oldest first."""
    entries: list[dict[str, Any]] = []
    for root in searched_folders():
        try:
            with open(os.path.join(root, _NAME), encoding="utf-8", errors="replace") as file:
                lines = file.readlines()[-_LISTED:]
        except OSError:
            continue
        for line in lines:
            try:
                entry = jsontext.loads(line)
                entries.append(
                    {"time": float(entry["time"]), "host": str(entry["host"]), "message": str(entry["message"])}
                )
            except (ValueError, KeyError, TypeError):
                continue
    return sorted(entries, key=lambda entry: entry["time"])[-_LISTED:]
