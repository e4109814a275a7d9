"""What opencode's plugin passes on. A reply holds the fields of the plugin's `output` that change."""

from __future__ import annotations

import re

from boundrun.base.project import resolved
from boundrun.hosts.common_events import in_blocks, line_naming, saved_chunks, saved_text
from boundrun.hosts.events import Event, FileRead, Finished, Proposed, Reader, ToolAnswered, Turn
from boundrun.hosts.payload import FormatChanged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from boundrun.hosts.events import Reply, Stage
    from boundrun.hosts.payload import Payload

_STAGES: dict[str, Stage] = {
    "session.created": "started",
    "experimental.session.compacting": "compacting",
    "session.compacted": "compacted",
    "session.idle": "paused",
}
# These give instructions, answers and diagnostics, which were written to be read in full.
_LEFT_ALONE = ("skill", "task", "question", "todoread", "todowrite", "edit", "write", "apply_patch")


def is_its(payload: Payload) -> bool:
    return "." in str(payload.get("hook_event_name"))


def event_in(payload: Payload) -> Event | None:
    event, tool = payload.text("hook_event_name"), payload.get("input.tool")
    if event in _STAGES:
        return Turn(_STAGES[event], payload.text("input.sessionID"), None, lambda text: {"context": text})
    if event == "tool.execute.before":
        return _proposed(payload)
    if event != "tool.execute.after" or tool in _LEFT_ALONE:
        return None
    if tool == "shell":
        return _command_of_version_2(payload)
    return _command(payload) if tool == "bash" else _read(payload) if tool == "read" else _answer(payload)


def _proposed(payload: Payload) -> Proposed:
    from boundrun.hosts.opencode.permissions import permissions_in

    rules = payload.get("input.rules")
    return Proposed(payload.text("input.command"), lambda: permissions_in(rules), lambda why: {"denial": why})


def _output(text: str) -> dict[str, object]:
    return {"output": text}


def _with_copy(path: str | None) -> Reply:
    return lambda summary: _output(summary + line_naming(path))


def _command(payload: Payload) -> Finished | None:
    status = payload.get("output.metadata.exit")
    if not isinstance(status, int):  # it was cut short, which opencode says in the output
        return None
    is_saved = payload.get("output.metadata.truncated")
    return Finished(
        payload.get("input.sessionID"),
        payload.text("input.args.command"),
        resolved(payload.text("cwd"), payload.get("input.args.workdir")),
        status,
        saved_chunks(payload.text("output.metadata.outputPath"))
        if is_saved
        else [payload.text("output.output").encode(errors="replace")],
        _with_copy(payload.get("output.metadata.outputPath") if is_saved else None),
    )


def _command_of_version_2(payload: Payload) -> Finished | None:
    """The whole copy is named only in the text. There is no status after a timeout, or in the background."""
    status, text = payload.get("output.exit"), payload.text("output.output")
    if not isinstance(status, int) or payload.get("output.timeout"):
        return None
    chunks: Iterable[bytes] = [text.encode(errors="replace")]
    saved = None
    if payload.get("output.truncated"):
        if not (saved := re.search(r"\n\[showing [^\n;]*; full output saved to (.+)\]\Z", text)):
            raise FormatChanged("a cut result does not name its copy")
        chunks = saved_chunks(saved[1])
    elif text == "(no output)":
        chunks = []
    folder = resolved(payload.text("cwd"), payload.get("input.args.workdir"))
    return Finished(
        payload.get("input.sessionID"),
        payload.text("input.args.command"),
        folder,
        status,
        chunks,
        _with_copy(saved[1] if saved else None),
    )


def _read(payload: Payload) -> FileRead | None:
    """A subagent has a conversation of its own here."""
    is_part = any(payload.get(f"input.args.{key}") is not None for key in ("offset", "limit"))
    if payload.get("output.metadata.display.type") != "file" or is_part or payload.get("output.metadata.truncated"):
        return None
    # What follows the file, such as instructions that the client found beside it, has to arrive all the same.
    rest = payload.text("output.output").rpartition("\n</content>")[2].lstrip("\n")
    return FileRead(
        Reader(payload.text("input.sessionID"), "opencode's read"),
        payload.text("output.metadata.display.path"),
        payload.text("output.metadata.display.text") + "\n",
        lambda change: _output(change + rest),
    )


def _answer(payload: Payload) -> ToolAnswered:
    conversation, tool = payload.text("input.sessionID"), payload.text("input.tool")
    if isinstance(blocks := payload.get("output.content"), list):  # an MCP server's
        return in_blocks(conversation, tool, blocks, lambda new: {"content": new})
    path = payload.get("output.metadata.truncated") and payload.get("output.metadata.outputPath")
    return ToolAnswered(
        conversation, tool, lambda: saved_text(path) if path else payload.text("output.output"), _output
    )


def sample(command: str, output: str, status: int, folder: str) -> dict[str, object]:
    return {
        "hook_event_name": "tool.execute.after",
        "cwd": folder,
        "input": {"tool": "bash", "sessionID": "doctor", "callID": "doctor", "args": {"command": command}},
        "output": {"output": output, "metadata": {"exit": status, "truncated": False}},
    }


def delivered(reply: Payload) -> str:
    return str(reply.get("output") or "")
