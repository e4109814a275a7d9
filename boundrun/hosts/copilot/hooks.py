"""Copilot CLI's hooks. A command that outlasts its call ends in the result of a later `read_bash`."""

import os
import re
from collections.abc import Iterable

from boundrun.hosts.common_events import line_naming, saved_chunks
from boundrun.hosts.copilot import HOST
from boundrun.hosts.events import Event, Finished, Proposed, Turn
from boundrun.hosts.payload import FormatChanged, Payload
from boundrun.hosts.rows import parse

_ENDING = re.compile(r"<shellId: .+ completed with exit code (\d+)>")
_GOING_ON = r"<command (?:started in background with shellId: {0}>|with shellId: {0} is still running)"
_CUT = re.compile(r"Output too large to read at once \([^)\n]*\)\. Saved to: (.+)\n")
_COPY = re.compile(r"\d+-copilot-tool-output-[\w-]+\.txt")


def is_its(payload: Payload) -> bool:
    return payload.get("tool_result") is not None


def event_in(payload: Payload) -> Event | None:
    event, tool = payload.get("hook_event_name"), payload.get("tool_name")
    if event == "PreCompact":
        return Turn("compacting", payload.text("session_id"), None, lambda text: {})
    if event == "PreToolUse" and tool == "Bash":
        rules = HOST.module("permissions")
        return Proposed(payload.text("tool_input.command"), lambda: rules.permissions_in(payload.text("cwd")), _denial)
    if event != "PostToolUse" or tool not in ("Bash", "read_bash"):
        return None
    output, _, last = payload.text("tool_result.text_result_for_llm").rpartition("\n")
    if not (ending := _ENDING.fullmatch(last)):  # it is still running, was stopped, or the client has more to say
        return None
    command = payload.text("tool_input.command") if tool == "Bash" else output and _command_read_by(payload)
    if not command or (chunks := _whole(output)) is None:
        return None

    def reply(summary: str) -> dict[str, object]:
        copy = line_naming(cut[1] if (cut := _CUT.match(output)) else None)
        return {"modifiedResult": {"resultType": "success", "textResultForLlm": summary + copy + last}}

    return Finished(payload.get("session_id"), command, payload.text("cwd"), int(ending[1]), chunks, reply)


def _denial(why: str) -> dict[str, object]:
    return {"permissionDecision": "deny", "permissionDecisionReason": why}


def _whole(output: str) -> Iterable[bytes] | None:
    """A command may print what looks like the client's cut, and must not get any file read by that."""
    if not (cut := _CUT.match(output)):
        if output.startswith("Output too large to read at once") and "\nPreview (first " in output:
            raise FormatChanged("a cut result does not name its copy")
        return [output.encode(errors="replace"), b"\n" * bool(output)]
    is_copy = _COPY.fullmatch(os.path.basename(cut[1])) and os.path.isfile(cut[1]) and not os.path.islink(cut[1])
    return saved_chunks(cut[1]) if is_copy else None


def _command_read_by(payload: Payload) -> str | None:
    """Of the latest call that left this shell running. Only the session's events have it."""
    session = os.path.basename(payload.get("parent_agent_id") or payload.text("session_id"))
    going_on = re.compile(_GOING_ON.format(re.escape(payload.text("tool_input.shellId"))))
    commands, found = {}, None
    try:
        with open(HOST.folder("session-state", session, "events.jsonl"), "rb") as file:
            for row in (Payload(parse(line)) for line in file if b'"tool.execution_' in line):
                call = row.get("data.toolCallId")
                if row.get("data.toolName") == "bash" and row.get("type") == "tool.execution_start":
                    commands[call] = row.get("data.arguments.command")
                elif call in commands and going_on.match(str(row.get("data.result.content")).rpartition("\n")[2]):
                    found = commands[call]
    except OSError:
        return None
    return found


def sample(command: str, output: str, status: int, folder: str) -> dict[str, object]:
    return {
        "hook_event_name": "PostToolUse",
        "session_id": "doctor",
        "cwd": folder,
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_result": {"text_result_for_llm": f"{output}<shellId: 0 completed with exit code {status}>"},
    }


def delivered(reply: Payload) -> str:
    return str(reply.get("modifiedResult.textResultForLlm") or "")
