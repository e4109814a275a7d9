"""Where Claude Code keeps a conversation. A command, unlike a hook, is told only its id."""

import os
import re
from collections.abc import Iterator
from glob import escape

from boundrun.base.files import matching
from boundrun.hosts.claude_code import HOST

COMPACTION = rb'"subtype": ?"compact_boundary"'  # inside a message the quotes would be escaped


def slug_of(folder: str) -> str:
    """The name of a project's folder under `projects`."""
    return re.sub(r"[^A-Za-z0-9]", "-", folder)


def transcript_of(conversation: str) -> str | None:
    return max(matching(HOST.folder(), f"projects/*/{escape(conversation)}.jsonl"), default=None)


def conversations_in(project: str) -> Iterator[tuple[float, str]]:
    """Of those that were begun in the project: when each was last written to, and its id."""
    for path in matching(HOST.folder(), f"projects/{slug_of(project)}/*.jsonl"):
        yield os.path.getmtime(path), os.path.basename(path).removesuffix(".jsonl")
