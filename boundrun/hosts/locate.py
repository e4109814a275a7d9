"""Finds a conversation's transcript for a command, which unlike a hook is told only the conversation's id."""

import os
from glob import escape, glob

# The variable that moves a host's folder, that folder, and what comes before the id in a transcript's path.
_PLACES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", "projects/*/"),
    "codex": ("CODEX_HOME", "~/.codex", "sessions/*/*/*/rollout-*-"),
}


def transcript_of(host: str | None, conversation: str) -> str | None:
    if host not in _PLACES or os.sep in conversation:
        return None
    variable, default, start = _PLACES[host]
    folder = os.path.expanduser(os.environ.get(variable) or default)
    return max(glob(os.path.join(escape(folder), f"{start}{escape(conversation)}.jsonl")), default=None)
