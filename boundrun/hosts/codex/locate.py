"""Where Codex keeps a conversation."""

import os
from collections.abc import Iterator
from glob import escape

from boundrun.base.files import matching
from boundrun.hosts.codex import HOST
from boundrun.hosts.rows import parse, string, table

COMPACTION = rb'"type": ?"compacted"'
_BEFORE_THE_ID = "sessions/*/*/*/rollout-*-"
_MOST_OPENED = 100  # its folders are by date, so only a transcript's first row tells its project


def transcript_of(conversation: str) -> str | None:
    return max(matching(HOST.folder(), f"{_BEFORE_THE_ID}{escape(conversation)}.jsonl"), default=None)


def conversations_in(project: str) -> Iterator[tuple[float, str]]:
    for path in matching(HOST.folder(), f"{_BEFORE_THE_ID}*.jsonl")[-_MOST_OPENED:]:
        with open(path, "rb") as file:
            meta = table((parse(file.readline()) or {}).get("payload"))
        if meta.get("cwd") == project and meta.get("thread_source") != "subagent":
            yield os.path.getmtime(path), string(meta.get("id"))


def result_in(row: dict[str, object]) -> object:
    """What the model saw of a call."""
    return row.get("type") == "response_item" and table(row.get("payload")).get("output")


def may_be_a_subagent(_: str) -> bool:
    """Each has an id and a transcript of its own."""
    return False
