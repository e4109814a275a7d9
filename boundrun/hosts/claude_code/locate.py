"""Where Claude Code keeps a conversation. A command, unlike a hook, is told only its id."""

import os
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from glob import escape

from boundrun.base.files import matching
from boundrun.hosts.claude_code import HOST
from boundrun.hosts.rows import parse, table

COMPACTION = rb'"subtype": ?"compact_boundary"'  # inside a message the quotes would be escaped
_ABANDONED_S = 3600  # longer than any answer or command takes
_LAST_ROWS = 20


def slug_of(folder: str) -> str:
    """The name of a project's folder under `projects`."""
    return re.sub(r"[^A-Za-z0-9]", "-", folder)


def transcript_of(conversation: str) -> str | None:
    return max(matching(HOST.folder(), f"projects/*/{escape(conversation)}.jsonl"), default=None)


def conversations_in(project: str) -> Iterator[tuple[float, str]]:
    """Of those that were begun in the project: when each was last written to, and its id."""
    for path in matching(HOST.folder(), f"projects/{slug_of(project)}/*.jsonl"):
        yield os.path.getmtime(path), os.path.basename(path).removesuffix(".jsonl")


def result_in(row: dict[str, object]) -> object:
    """What the model saw of a call. The row has a second copy, which may be longer."""
    return row.get("type") == "user" and row.get("message")


def may_be_a_subagent(transcript: str) -> bool:
    """Its commands get the parent's id. One has ended when its last words call no tool."""
    for path in matching(transcript.removesuffix(".jsonl"), "subagents/**/agent-*.jsonl"):
        with suppress(OSError), open(path, "rb") as file:
            if time.time() - os.path.getmtime(path) < _ABANDONED_S and not _has_ended(file):
                return True
    return False


def _has_ended(transcript: Iterable[bytes]) -> bool:
    turns = [row for row in map(parse, deque(transcript, _LAST_ROWS)) if row and "message" in row]
    return bool(turns) and table(turns[-1]["message"]).get("stop_reason") == "end_turn"
