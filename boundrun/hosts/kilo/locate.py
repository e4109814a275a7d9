"""Where Kilo keeps its conversations."""

from boundrun.hosts.opencode.locate import COMPACTION, conversations_in, database_of

__all__ = ["COMPACTION", "conversations_in", "transcript_of"]


def transcript_of(conversation: str) -> str | None:
    return database_of("kilo")
