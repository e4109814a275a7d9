"""Replaces the results of Claude Code's Read and of MCP tools, where the settings ask for it."""

from __future__ import annotations

import os

from boundrun.files import is_within
from boundrun.hosts import replacing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.payload import Payload
    from boundrun.settings import Settings

_HOST = "claude-code"
_TOO_LARGE = "exceeds maximum allowed tokens. Output has been saved to "
# The client numbers the lines of whatever it is given.
_NUMBERS = "[boundrun] the numbers at the left are not the file's; those after @@ are\n"


def answer(payload: Payload, settings: Settings) -> dict[str, object] | None:
    tool = payload.text("tool_name")
    output: object = None
    if tool == "Read" and settings.replace_rereads and settings.reread:
        output = _reread(payload, settings)
    elif tool.startswith("mcp__") and settings.replace_results:
        output = _result(payload, tool, settings)
    return payload.reply(updatedToolOutput=output) if output else None


def _reread(payload: Payload, settings: Settings) -> dict[str, object] | None:
    from boundrun.hosts.rereads import Reader

    file = payload.get("tool_response.file")
    asks_for_part = payload.get("tool_input.offset") is not None or payload.get("tool_input.limit") is not None
    if payload.get("tool_response.type") != "text" or asks_for_part or file["numLines"] != file["totalLines"]:
        return None
    agent, transcript = payload.get("agent_id"), payload.text("transcript_path")
    if agent:
        transcript = os.path.join(_own_folder(payload), "subagents", f"agent-{agent}.jsonl")
    reader = Reader(payload.text("session_id"), f"Read {agent or ''}", transcript)
    path, text = payload.text("tool_response.file.filePath"), payload.text("tool_response.file.content")
    if not (change := replacing.reread(reader, path, text, settings)):
        return None
    lines = (change + _NUMBERS * ("\n@@" in change)).removesuffix("\n")
    return {"type": "text", "file": {**file, "content": lines, "numLines": lines.count("\n") + 1}}


def _result(payload: Payload, tool: str, settings: Settings) -> object:
    """A list of blocks; or a text, which is structured content as JSON or the client's note of a file."""
    response, conversation = payload.get("tool_response"), payload.text("session_id")
    if isinstance(response, list):
        return replacing.content(response, _HOST, conversation, tool, settings)
    if not isinstance(response, str):
        return None
    path = response.partition("\n")[0].partition(_TOO_LARGE)[2].removesuffix(".")
    # A server could send such a note too, so it opens no file but the client's own.
    if path and is_within(path, os.path.join(_own_folder(payload), "tool-results")):
        return replacing.saved_result(path, _HOST, conversation, tool, settings)
    return replacing.result(response, _HOST, conversation, tool, settings)


def _own_folder(payload: Payload) -> str:
    return payload.text("transcript_path").removesuffix(".jsonl")
