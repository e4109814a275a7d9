"""What is kept of a tool's result: sizes and short labels. Hooks use it too, so it imports next to nothing."""

from __future__ import annotations

import zlib

from boundrun.hosts.rows import ToolCall, ToolOutput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LABEL_CHARACTERS = 300
_FILE_AT_THE_END = r"/[\w.@+-]{1,80}\.\w{1,8}(?=[^/]{0,80}\Z)"


def measured(call: ToolCall | None, output: ToolOutput) -> dict[str, Any]:
    """Fields of the audit's `ToolResult`."""
    call = call or ToolCall(output.id, "unknown", {}, "other", "")
    seen = output.seen.encode(errors="replace")
    by_boundrun = output.bare.startswith("[boundrun] ") or "\n[boundrun] " in output.bare
    return {
        "tool": label(call.name),
        "kind": call.kind,
        "target": label(call.target),
        "bytes": len(seen),
        "checksum": zlib.crc32(seen),
        "part": label(call.part),
        "failed": output.failed,
        "host_cut": output.cut,
        "is_summary": call.kind in ("shell", "hook") and by_boundrun,
        "unsized": output.unsized,
    }


def encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def label(text: str) -> str:
    """A credential that the cut would halve is left out, since its half could not be masked later.

    The name of a file at the end is kept, after an ellipsis.
    """
    if len(text) > LABEL_CHARACTERS:
        import re

        from boundrun.base.credentials import spans

        file = re.search(_FILE_AT_THE_END, text[-LABEL_CHARACTERS:])
        name = f"…{file[0]}" if file else ""
        cut = LABEL_CHARACTERS - len(name)
        halved = (start for start, end in spans(text[: 20 * LABEL_CHARACTERS]) if start < cut < end)
        text = text[: next(halved, cut)] + name
    return encodable(text)
