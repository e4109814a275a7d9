"""Where hosts keep their files. A command, unlike a hook, is told only a conversation's id and has to look."""

import os
import re
from collections.abc import Iterator
from glob import escape, glob

from boundrun.hosts.rows import parse, string, table

# The variable that moves a host's folder, and where that is otherwise.
_FOLDERS = {"claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude"), "codex": ("CODEX_HOME", "~/.codex")}
_BEFORE_THE_ID = {"claude-code": "projects/*/", "codex": "sessions/*/*/*/rollout-*-"}  # in a transcript's path
_MOST_OPENED = 100  # Codex's folders are by date, so only a transcript's first row tells its project


def folder_from(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))


def folder_of(host: str) -> str:
    return folder_from(*_FOLDERS[host])


def slug_of(folder: str) -> str:
    """Claude Code's name for a project's folder under `projects`."""
    return re.sub(r"[^A-Za-z0-9]", "-", folder)


def transcript_of(host: str | None, conversation: str) -> str | None:
    if host == "opencode":
        return _opencode_database()
    if host not in _FOLDERS or os.sep in conversation:
        return None
    return max(_matching(host, f"{_BEFORE_THE_ID[host]}{escape(conversation)}.jsonl"), default=None)


def conversations_in(project: str) -> Iterator[tuple[float, str]]:
    """Of those that were begun in the project: when each was last written to, and its id."""
    for path in _matching("claude-code", f"projects/{slug_of(project)}/*.jsonl"):
        yield os.path.getmtime(path), os.path.basename(path).removesuffix(".jsonl")
    for path in sorted(_matching("codex", f"{_BEFORE_THE_ID['codex']}*.jsonl"))[-_MOST_OPENED:]:
        with open(path, "rb") as file:
            meta = table((parse(file.readline()) or {}).get("payload"))
        if meta.get("cwd") == project and meta.get("thread_source") != "subagent":
            yield os.path.getmtime(path), string(meta.get("id"))


def _matching(host: str, pattern: str) -> list[str]:
    return list(filter(os.path.isfile, glob(os.path.join(escape(folder_of(host)), pattern))))


def _opencode_database() -> str | None:
    """It holds all conversations. A build from another channel has that channel in the file's name."""
    folder = os.path.join(folder_from("XDG_DATA_HOME", "~/.local/share"), "opencode")
    found = glob(os.path.join(escape(folder), escape(os.environ.get("OPENCODE_DB", "")) or "opencode*.db"))
    return max(found, key=os.path.getmtime, default=None)
