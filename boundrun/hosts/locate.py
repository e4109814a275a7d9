"""Finds a conversation's transcript, whichever host has it."""

import os

from boundrun.hosts import HOSTS, host_called


def transcript_of(host: str | None, conversation: str) -> str | None:
    if not host or host not in HOSTS or not host_called(host).has("locate") or os.path.dirname(conversation):
        return None
    path: str | None = host_called(host).module("locate").transcript_of(conversation)
    return path


def compaction_in(host: str | None) -> bytes:
    """The pattern of a compaction in its transcripts. Empty unless each conversation has a text file of its own."""
    has_files = host and host in HOSTS and host_called(host).has("locate")
    return bytes(host_called(host).module("locate").COMPACTION) if host and has_files else b""
