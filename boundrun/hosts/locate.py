"""Finds a conversation's transcript for a command, which unlike a hook is told only the conversation's id."""

import os
from glob import escape, glob

# The variable that moves a host's folder, that folder, and what comes before the id in a transcript's path.
_PLACES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", "projects/*/"),
    "codex": ("CODEX_HOME", "~/.codex", "sessions/*/*/*/rollout-*-"),
}


def transcript_of(host: str | None, conversation: str) -> str | None:
    if host == "opencode":
        return _opencode_database()
    if host not in _PLACES or os.sep in conversation:
        return None
    variable, default, start = _PLACES[host]
    folder = os.path.expanduser(os.environ.get(variable) or default)
    return max(glob(os.path.join(escape(folder), f"{start}{escape(conversation)}.jsonl")), default=None)


def _opencode_database() -> str | None:
    """It holds all conversations. A build from another channel has that channel in the file's name."""
    folder = os.path.join(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "opencode")
    found = glob(os.path.join(escape(folder), escape(os.environ.get("OPENCODE_DB", "")) or "opencode*.db"))
    return max(found, key=os.path.getmtime, default=None)
