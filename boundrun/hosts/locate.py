"""Finds a conversation's transcript for a command, which unlike a hook is told only the conversation's id."""

import os
from collections.abc import Iterator
from glob import escape, glob

from boundrun.hosts.rows import parse, string, table

# The variable that moves a host's folder, that folder, and what comes before the id in a transcript's path.
_PLACES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", "projects/*/"),
    "codex": ("CODEX_HOME", "~/.codex", "sessions/*/*/*/rollout-*-"),
}
_MOST_OPENED = 100  # Codex's folders are by date, so only a transcript's first row tells its project


def transcript_of(host: str | None, conversation: str) -> str | None:
    if host == "opencode":
        return _opencode_database()
    if host not in _PLACES or os.sep in conversation:
        return None
    return max(_matching(host, f"{_PLACES[host][2]}{escape(conversation)}.jsonl"), default=None)


def conversations_in(project: str) -> Iterator[tuple[float, str]]:
    """Of those that were begun in the project: when each was last written to, and its id."""
    slug = "".join(char if char.isascii() and char.isalnum() else "-" for char in project)
    for path in _matching("claude-code", f"projects/{slug}/*.jsonl"):
        yield os.path.getmtime(path), os.path.basename(path).removesuffix(".jsonl")
    for path in sorted(_matching("codex", f"{_PLACES['codex'][2]}*.jsonl"))[-_MOST_OPENED:]:
        with open(path, "rb") as file:
            meta = table((parse(file.readline()) or {}).get("payload"))
        if meta.get("cwd") == project and meta.get("thread_source") != "subagent":
            yield os.path.getmtime(path), string(meta.get("id"))


def _matching(host: str, pattern: str) -> list[str]:
    variable, default, _ = _PLACES[host]
    folder = os.path.expanduser(os.environ.get(variable) or default)
    return list(filter(os.path.isfile, glob(os.path.join(escape(folder), pattern))))


def _opencode_database() -> str | None:
    """It holds all conversations. A build from another channel has that channel in the file's name."""
    folder = os.path.join(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "opencode")
    found = glob(os.path.join(escape(folder), escape(os.environ.get("OPENCODE_DB", "")) or "opencode*.db"))
    return max(found, key=os.path.getmtime, default=None)
