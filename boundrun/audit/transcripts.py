"""Reads every host's transcripts into conversations, offline and read-only."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from boundrun.hosts import hosts_with
from boundrun.hosts.conversation import Conversation, Damage
from boundrun.hosts.discovery import discover
from boundrun.hosts.reading import Examine, Lines, Request, Summarise


@dataclass
class Reading:
    conversations: list[Conversation]  # oldest first
    damage: list[Damage]
    looked_in: list[str]
    files: int
    skipped_rows: dict[str, int]  # by type


def usual_folders() -> list[str]:
    return [folder for host in hosts_with("transcript") for folder in host.module("transcript").usual_folders()]


def read(
    paths: list[str],
    *,
    since: float | None = None,
    until: float | None = None,
    project: str | None = None,
    summarise: Summarise | None = None,
    examine: Examine | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Reading:
    """What happened from `since` up to but not including `until`. No paths means the usual folders."""
    usual = usual_folders()
    looked_in = [os.path.abspath(path) for path in paths] or usual
    sources, damage = discover(looked_in, may_be_missing=usual)
    lines = Lines(sum(source.size for source in sources), on_progress, damage)
    request = Request(since, until, project, summarise, examine)
    conversations = []
    for host in hosts_with("transcript"):
        its_own = [source for source in sources if source.host == host.name]
        for conversation in host.module("transcript").read(its_own, lines, request):
            conversation.threads.sort(key=lambda thread: thread.is_subagent)
            if any(thread.calls or thread.compactions for thread in conversation.threads):
                conversations.append(conversation)
    conversations.sort(key=_start)
    return Reading(
        conversations, sorted(damage, key=lambda each: each.path), looked_in, len(sources), dict(lines.skipped)
    )


def _start(conversation: Conversation) -> float:
    return min((thread.calls[0].time for thread in conversation.threads if thread.calls), default=0)
