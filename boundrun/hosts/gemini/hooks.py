"""Gemini CLI's hooks. AfterTool sees a command's whole output, and can have a file read in its place."""

import os

from boundrun.base import files
from boundrun.base.project import resolved
from boundrun.hosts.events import Event, Finished, Proposed
from boundrun.hosts.gemini import HOST
from boundrun.hosts.payload import Payload

_EVENTS = ("BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "PreCompress")
_OPEN, _CLOSE = "<untrusted_context>\n", "\n</untrusted_context>"
_OUTPUT, _EXIT, _SIGNAL = "Output: ", "Exit Code: ", "Signal: "
_TRAILERS = ("Process Group PGID: ", "Background PIDs: ", _SIGNAL, _EXIT)
_LIFE_S = 3600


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

    def reply(summary: str) -> dict[str, object]:
        # The one place outside the project from which Gemini will read.
        summaries = os.path.join(os.path.dirname(os.path.dirname(transcript)), "boundrun")
        path = os.path.join(summaries, f"{os.urandom(6).hex()}.txt")
        kept = "".join(f"{label}{value}\n" for label, value in reversed(trailers.items()))
        text = (summary + kept).rstrip("\n")
        files.replace(path, (text if report == content else _OPEN + text + _CLOSE).encode())
        files.remove_older(summaries, _LIFE_S)
        return payload.reply(tailToolCallRequest={"name": "read_file", "args": {"file_path": path}})

    status = 128 + int(trailers[_SIGNAL]) if trailers.get(_SIGNAL, "").isdecimal() else int(trailers.get(_EXIT, 0))
    chunks = [output.encode(errors="replace"), b"\n"]
    return Finished(payload.get("session_id"), payload.text("tool_input.command"), folder, status, chunks, reply)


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
    return files.text_or_empty(reply.get("hookSpecificOutput.tailToolCallRequest.args.file_path") or "")


def _parts(report: str, displayed: object) -> tuple[str, dict[str, str]]:
    """The output, and the lines that Gemini put after it. Its bare copy shows where a look-alike is the command's."""
    trailers = {}
    for label in _TRAILERS:
        rest, _, last = report.rpartition("\n")
        if last.startswith(label) and report != displayed:
            report, trailers[label] = rest, last.removeprefix(label)
    return report, trailers
