"""Forms of payload that several hosts share."""

from __future__ import annotations

from boundrun.hosts.events import ToolAnswered, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from boundrun.hosts.events import Stage
    from boundrun.hosts.payload import Payload

TURNS = ("SessionStart", "PreCompact", "SessionEnd")
_CHUNK_BYTES = 1 << 20
_STAGES: dict[str, Stage] = {"PreCompact": "compacting", "SessionEnd": "paused"}
_SOURCES: dict[str, Stage] = {"compact": "compacted", "startup": "started", "clear": "started"}


def turn_in(payload: Payload, conversation: str) -> Turn:
    """For one of TURNS."""
    stage = _STAGES.get(payload.text("hook_event_name")) or _SOURCES.get(str(payload.get("source")), "resumed")
    transcript = payload.get("transcript_path")
    return Turn(
        stage, conversation, transcript if isinstance(transcript, str) and transcript else None, payload.add_context
    )


def in_blocks(
    conversation: str, tool: str, blocks: list[Any], reply: Callable[[list[Any]], dict[str, object]]
) -> ToolAnswered:
    """An MCP result. One summary stands for all its text; pictures and the like stay."""
    text = "\n".join(block["text"] for block in blocks if _is_text(block))
    others = [block for block in blocks if not _is_text(block)]
    return ToolAnswered(conversation, tool, lambda: text, lambda new: reply([{"type": "text", "text": new}, *others]))


def _is_text(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") == "text" and isinstance(block.get("text"), str)


def line_naming(copy: str | None) -> str:
    """Follows a summary. The model may read the client's copy unasked, while `boundrun show` may need approval."""
    return f"The whole output is also in {copy}\n" if copy else ""


def saved_chunks(path: str) -> Iterator[bytes]:
    """Of a result that the host has put in a file."""
    with open(path, "rb") as file:
        yield from iter(lambda: file.read(_CHUNK_BYTES), b"")


def saved_text(path: str) -> str:
    return b"".join(saved_chunks(path)).decode(errors="replace")
