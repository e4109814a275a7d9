"""What takes the place of a result, for the hosts that can replace one. Both features are opt-in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from boundrun.hosts.rereads import Reader
    from boundrun.settings import Settings

_WAY_TO_WHOLE = "Read it again now to get the whole file."


def reread(reader: Reader, path: str, text: str, settings: Settings) -> str | None:
    """The diff or one line, given the whole file as the host read it. None if that is to arrive as it is."""
    from boundrun.context.change import since_last_read
    from boundrun.hosts.rereads import Memory

    memory = Memory(reader, path, settings.keep_days)
    if not memory.may_keep(text):
        return None
    asks_again = memory.was_withheld and memory.text == text
    change = None if memory.text is None or asks_again else since_last_read(memory.text, text, _WAY_TO_WHOLE)
    if change and len(change) >= len(text):
        change = None
    # Unless it is on record that this answer was short, asking again could not give the whole file.
    return change if memory.keep(text, withheld=change is not None) else None


def content(blocks: list[Any], host: str, conversation: str, tool: str, settings: Settings) -> list[Any] | None:
    """An MCP result's blocks, with one summary for all its text. Pictures and the like stay."""
    texts = [one["text"] for one in blocks if _is_text(one)]
    if summary := result("\n".join(texts), host, conversation, tool, settings):
        return [{"type": "text", "text": summary}, *(one for one in blocks if not _is_text(one))]
    return None


def _is_text(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") == "text" and isinstance(block.get("text"), str)


def result(text: str, host: str, conversation: str, tool: str, settings: Settings) -> str | None:
    """The summary of a text that is larger than the budget."""
    data = text.encode(errors="replace")
    return summary_of_stored([data], host, conversation, tool, settings) if len(data) > settings.budget_bytes else None


def summary_of_stored(
    chunks: Iterable[bytes], host: str, conversation: str, tool: str, settings: Settings
) -> str | None:
    """None if it could not be stored in full, since the summary would then have no way back."""
    from boundrun import runner
    from boundrun.digest import Job, digest
    from boundrun.store.record import Record
    from boundrun.store.retention import discard

    settings.quiet = False
    job = Job(Record(argv=[tool], host=host, conversation=conversation), settings)
    sink = runner.stored(job, chunks)
    runner.close_capture(job, sink)
    if not job.record.id:
        return None
    if sink.failure or sink.dropped:
        discard(job.record)
        return None
    summary = digest(job, sink.chunks).summary
    runner.save(job, sink, len(summary.encode()))
    return summary
