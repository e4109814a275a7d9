"""Replaces the results of opencode's `read` and of its other tools, where the settings ask for it."""

from __future__ import annotations

from boundrun.hosts import replacing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.payload import Payload
    from boundrun.settings import Settings

_HOST = "opencode"
# These give instructions, answers and diagnostics, which were written to be read in full.
_LEFT_ALONE = ("skill", "task", "question", "todoread", "todowrite", "edit", "write", "apply_patch")


def answer(payload: Payload, settings: Settings) -> dict[str, object] | None:
    """The fields of the plugin's `output` that change: `content` for an MCP server's tool, else `output`."""
    tool, conversation = payload.text("input.tool"), payload.text("input.sessionID")
    if tool == "read":
        text = _reread(payload, conversation, settings) if settings.replace_rereads and settings.reread else None
    elif not settings.replace_results or tool in _LEFT_ALONE:
        return None
    elif isinstance(blocks := payload.get("output.content"), list):
        blocks = replacing.content(blocks, _HOST, conversation, tool, settings)
        return {"content": blocks} if blocks else None
    elif payload.get("output.metadata.truncated") and (path := payload.get("output.metadata.outputPath")):
        text = replacing.saved_result(path, _HOST, conversation, tool, settings)
    else:
        text = replacing.result(payload.text("output.output"), _HOST, conversation, tool, settings)
    return {"output": text} if text else None


def _reread(payload: Payload, conversation: str, settings: Settings) -> str | None:
    """A subagent has a conversation of its own here."""
    from boundrun.hosts.rereads import Reader

    asks_for_part = payload.get("input.args.offset") is not None or payload.get("input.args.limit") is not None
    if (
        payload.get("output.metadata.display.type") != "file"
        or asks_for_part
        or payload.get("output.metadata.truncated")
    ):
        return None
    path, text = payload.text("output.metadata.display.path"), payload.text("output.metadata.display.text")
    change = replacing.reread(Reader(conversation, "opencode's read", None), path, text + "\n", settings)
    # What follows the file, such as instructions that the client found beside it, has to arrive all the same.
    return change and change + payload.text("output.output").rpartition("\n</content>")[2].lstrip("\n")
