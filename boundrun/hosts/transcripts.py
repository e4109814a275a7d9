"""Reads every host's transcripts into conversations, offline and read-only."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from boundrun.audit.model import Conversation, Damage
from boundrun.hosts.claude_code import transcript as claude_code
from boundrun.hosts.codex import transcript as codex
from boundrun.hosts.discovery import discover
from boundrun.hosts.locate import folder_of
from boundrun.hosts.reading import Lines, Request, Summarise


@dataclass
class Reading:
    conversations: list[Conversation]  # oldest first
    damage: list[Damage]
    looked_in: list[str]
    files: int


def usual_folders() -> list[str]:
    codex_home = folder_of("codex")
    return [
        os.path.join(folder_of("claude-code"), "projects"),
        os.path.join(codex_home, "sessions"),
        os.path.join(codex_home, "archived_sessions"),
    ]


def read(
    paths: list[str],
    *,
    since: float | None = None,
    until: float | None = None,
    project: str | None = None,
    summarise: Summarise | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Reading:
    """What happened from `since` up to but not including `until`. No paths means the usual folders."""
    usual = usual_folders()
    looked_in = [os.path.abspath(path) for path in paths] or usual
    sources, damage = discover(looked_in, may_be_missing=usual)
    lines = Lines(sum(source.size for source in sources), on_progress, damage)
    request = Request(since, until, project, summarise)
    conversations = []
    for reader in (claude_code, codex):
        for conversation in reader.read([source for source in sources if source.host == reader.HOST], lines, request):
            conversation.threads.sort(key=lambda thread: thread.is_subagent)
            if any(thread.calls or thread.compactions for thread in conversation.threads):
                conversations.append(conversation)
    conversations.sort(key=_start)
    return Reading(conversations, sorted(damage, key=lambda each: each.path), looked_in, len(sources))


def _start(conversation: Conversation) -> float:
    return min((thread.calls[0].time for thread in conversation.threads if thread.calls), default=0)
