"""Where Codex keeps a conversation."""

import os
from collections.abc import Iterator
from glob import escape

from boundrun.base.files import matching
from boundrun.hosts.codex import HOST
from boundrun.hosts.compressed import lines_of, plain_name
from boundrun.hosts.rows import parse, string, table

COMPACTION = rb'"type": ?"compacted"'
_BEFORE_THE_ID = "sessions/*/*/*/rollout-*-"
_MOST_OPENED = 100  # its folders are by date, so only a transcript's first row tells its project


def _rollouts(name: str) -> list[str]:
    """Oldest first. Codex compresses one that has been idle for a week, and has both forms for a moment."""
    paths = {
        path for suffix in ("", ".zst") for path in matching(HOST.folder(), f"{_BEFORE_THE_ID}{name}.jsonl{suffix}")
    }
    return sorted(path for path in paths if plain_name(path) == path or plain_name(path) not in paths)


def transcript_of(conversation: str) -> str | None:
    return max(_rollouts(escape(conversation)), default=None)


def conversations_in(project: str) -> Iterator[tuple[float, str]]:
    for path in _rollouts("*")[-_MOST_OPENED:]:
        try:
            meta = table((parse(next(lines_of(path), b"")) or {}).get("payload"))
        except OSError:
            continue
        if meta.get("cwd") == project and meta.get("thread_source") != "subagent":
            yield os.path.getmtime(path), string(meta.get("id"))


def result_in(row: dict[str, object]) -> object:
    """What the model saw of a call."""
    return row.get("type") == "response_item" and table(row.get("payload")).get("output")


def may_be_a_subagent(_: str) -> bool:
    """Each has an id and a transcript of its own."""
    return False
