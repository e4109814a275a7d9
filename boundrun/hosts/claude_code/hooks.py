"""Claude Code's hook payloads."""

import os

from boundrun.base.files import is_within
from boundrun.hosts.claude_code import HOST
from boundrun.hosts.claude_code.status import gauge_in
from boundrun.hosts.common_events import TURNS, in_blocks, saved_text, turn_in
from boundrun.hosts.events import Event, FileRead, Prompted, Proposed, Reader, Starting, ToolAnswered, Turn
from boundrun.hosts.payload import Payload

_TOO_LARGE = "exceeds maximum allowed tokens. Output has been saved to "
# The client numbers the lines of whatever it is given.
_NUMBERS = "[boundrun] the numbers at the left are not the file's; those after @@ are\n"


def is_its(payload: Payload) -> bool:
    """It has no sign of its own, and gets what no other host claims."""
    return False


def event_in(payload: Payload) -> Event | None:
    event, tool = payload.get("hook_event_name"), str(payload.get("tool_name"))
    if event == "UserPromptSubmit":
        return Prompted(gauge_in(payload), payload.add_context)
    if event in TURNS and not payload.get("agent_id"):
        return turn_in(payload, payload.text("session_id"))
    if event == "PreCompact":
        return Turn("subagent compacting", payload.text("session_id"), None, payload.add_context)
    if event == "PreToolUse" and tool == "Bash":
        in_background = bool(payload.get("tool_input.run_in_background"))
        return Starting(payload.text("session_id"), _proposed(payload), in_background, gauge_in(payload))
    if event == "PreToolUse" and tool == "Monitor":  # it runs a command too, under the same rules
        return _proposed(payload) if payload.get("tool_input.command") else None
    if event == "PostToolUse" and tool == "Read":
        return _read(payload)
    return _answer(payload, tool) if event == "PostToolUse" and tool.startswith("mcp__") else None


def _proposed(payload: Payload) -> Proposed:
    return Proposed(
        payload.text("tool_input.command"),
        lambda: HOST.module("permissions").permissions_in(payload.text("cwd")),
        payload.deny,
        lambda why: payload.reply(permissionDecision="ask", permissionDecisionReason=why),
    )


def _read(payload: Payload) -> FileRead | None:
    from boundrun.hosts.claude_code.locate import COMPACTION

    file = payload.get("tool_response.file")
    asks_for_part = payload.get("tool_input.offset") is not None or payload.get("tool_input.limit") is not None
    if payload.get("tool_response.type") != "text" or asks_for_part or file["numLines"] != file["totalLines"]:
        return None
    agent, transcript = payload.get("agent_id"), payload.text("transcript_path")
    if agent:
        transcript = os.path.join(_own_folder(payload), "subagents", f"agent-{agent}.jsonl")

    def reply(change: str) -> dict[str, object]:
        lines = (change + _NUMBERS * ("\n@@" in change)).removesuffix("\n")
        changed = {**file, "content": lines, "numLines": lines.count("\n") + 1}
        return payload.reply(updatedToolOutput={"type": "text", "file": changed})

    reader = Reader(payload.text("session_id"), f"Read {agent or ''}", transcript, COMPACTION)
    return FileRead(
        reader, payload.text("tool_response.file.filePath"), payload.text("tool_response.file.content"), reply
    )


def _answer(payload: Payload, tool: str) -> ToolAnswered | None:
    """A list of blocks; or a text, which is structured content as JSON or the client's note of a file."""

    def reply(output: object) -> dict[str, object]:
        return payload.reply(updatedToolOutput=output)

    response, conversation = payload.get("tool_response"), payload.text("session_id")
    if isinstance(response, list):
        return in_blocks(conversation, tool, response, reply)
    if not isinstance(response, str):
        return None
    path = response.partition("\n")[0].partition(_TOO_LARGE)[2].removesuffix(".")
    # A server could send such a note too, so it opens no file but the client's own.
    is_saved = path and is_within(path, os.path.join(_own_folder(payload), "tool-results"))
    return ToolAnswered(conversation, tool, lambda: saved_text(path) if is_saved else response, reply)


def _own_folder(payload: Payload) -> str:
    return payload.text("transcript_path").removesuffix(".jsonl")
