"""Gemini CLI's hooks. AfterTool sees a command's whole output, and can have a file read in its place."""

import os
import re
from functools import cache

from boundrun.base import files
from boundrun.base.project import resolved
from boundrun.hosts.client import client_of
from boundrun.hosts.events import Event, Finished, Proposed
from boundrun.hosts.gemini import HOST
from boundrun.hosts.payload import Payload

_EVENTS = ("BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "PreCompress")
_OPEN, _CLOSE = "<untrusted_context>\n", "\n</untrusted_context>"
_OUTPUT, _EXIT, _SIGNAL = "Output: ", "Exit Code: ", "Signal: "
_TRAILERS = ("Process Group PGID: ", "Background PIDs: ", _SIGNAL, _EXIT)
_LIFE_S = 3600
_MOST_LINES = _LONGEST_LINE = 2000  # `read_file` cuts what goes beyond
_IT_RAN = (
    "only its long output. The command ran and failed, and this is the summary:\n"  # after "Tool result blocked: "
)


def is_its(payload: Payload) -> bool:
    transcript = os.path.basename(str(payload.get("transcript_path")))
    return payload.get("hook_event_name") in _EVENTS or transcript.startswith("session-")


def event_in(payload: Payload) -> Event | None:
    event = payload.get("hook_event_name") if payload.get("tool_name") == "run_shell_command" else None
    return _proposed(payload) if event == "BeforeTool" else _finished(payload) if event == "AfterTool" else None


def _proposed(payload: Payload) -> Proposed:
    """It never asks: a hook's `ask` overrules a policy's denial, and waits for ever where nobody can answer."""
    return Proposed(
        payload.text("tool_input.command"),
        lambda: HOST.module("permissions").permissions_in(payload.text("cwd"), payload.get("tool_input")),
        lambda why: {"decision": "deny", "reason": why},
    )


def _finished(payload: Payload) -> Finished | None:
    content = payload.text("tool_response.llmContent")
    report = content.removeprefix(_OPEN).removesuffix(_CLOSE)
    if payload.get("tool_input.is_background") or not report.startswith(_OUTPUT):  # also cancelled or timed out
        return None
    output, trailers = _parts(report.removeprefix(_OUTPUT), payload.get("tool_response.returnDisplay"))
    folder = resolved(payload.text("cwd"), payload.get("tool_input.dir_path"))
    if not os.path.isabs(transcript := payload.text("transcript_path")):
        return None

    status = 128 + int(trailers[_SIGNAL]) if trailers.get(_SIGNAL, "").isdecimal() else int(trailers.get(_EXIT, 0))
    # The one place outside the project from which Gemini will read.
    chats, conversation = os.path.dirname(transcript), payload.get("session_id")
    path = os.path.join(os.path.dirname(chats), "boundrun", f"{os.urandom(6).hex()}.txt")

    @cache
    def ways() -> tuple[bool, bool]:
        """Whether a file can take the result's place, and whether an error can."""
        from boundrun.hosts.gemini.ways_in import WaysIn

        # A hook is not told whose call it has. Subagents' transcripts lie in a folder named after the conversation.
        has_subagents = os.path.isdir(os.path.join(chats, str(conversation)))
        found = WaysIn(client_of(HOST, payload.text("cwd")), path, has_subagents)
        return not found.no_file, bool(status) and not found.no_error

    def reply(summary: str) -> dict[str, object]:
        kept = "".join(f"{label}{value}\n" for label, value in reversed(trailers.items()))
        text = (summary + kept).rstrip("\n")
        text = text if report == content else _OPEN + text + _CLOSE
        as_file, as_error = ways()
        if not as_file or not _is_read_whole(text):
            return {"decision": "deny", "reason": _IT_RAN + text} if as_error else {}
        files.replace(path, text.encode())
        files.remove_older(os.path.dirname(path), _LIFE_S)
        return payload.reply(tailToolCallRequest={"name": "read_file", "args": {"file_path": path}})

    chunks = [output.encode(errors="replace"), b"\n"]
    return Finished(
        conversation, payload.text("tool_input.command"), folder, status, chunks, reply, lambda: any(ways())
    )


def sample(command: str, output: str, status: int, folder: str) -> dict[str, object]:
    content = f"{_OPEN}{_OUTPUT}{output}{_EXIT}{status}\nProcess Group PGID: 1{_CLOSE}"
    return {
        "hook_event_name": "AfterTool",
        "session_id": "doctor",
        "transcript_path": os.path.join(folder, "chats", "session.jsonl"),
        "cwd": folder,
        "tool_name": "run_shell_command",
        "tool_input": {"command": command},
        "tool_response": {"llmContent": content, "returnDisplay": output},
    }


def delivered(reply: Payload) -> str:
    path = reply.get("hookSpecificOutput.tailToolCallRequest.args.file_path")
    return files.text_or_empty(path) if path else str(reply.get("reason") or "")


def _is_read_whole(text: str) -> bool:
    """A file with control characters may be taken for a binary one. Lengths are counted in UTF-16."""
    lines = text.split("\n")
    longest = max(len(line.encode("utf-16-le", "replace")) // 2 for line in lines)
    return len(lines) <= _MOST_LINES and longest <= _LONGEST_LINE and not re.search("[\0-\6\16-\32\34-\37]", text)


def _parts(report: str, displayed: object) -> tuple[str, dict[str, str]]:
    """The output, and the lines that Gemini put after it. Its bare copy shows where a look-alike is the command's."""
    trailers = {}
    for label in _TRAILERS:
        rest, _, last = report.rpartition("\n")
        if last.startswith(label) and report != displayed:
            report, trailers[label] = rest, last.removeprefix(label)
    return report, trailers
