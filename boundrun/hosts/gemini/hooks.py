"""Gemini CLI's AfterTool hook. It sees a command's whole output, and can have a file read in its place."""

import os

from boundrun import files
from boundrun.hosts import automatic
from boundrun.hosts.payload import Payload
from boundrun.project import resolved
from boundrun.shell import as_argv

_OPEN, _CLOSE = "<untrusted_context>\n", "\n</untrusted_context>"
_OUTPUT, _EXIT, _SIGNAL = "Output: ", "Exit Code: ", "Signal: "
_TRAILERS = ("Process Group PGID: ", "Background PIDs: ", _SIGNAL, _EXIT)
_LIFE_S = 3600


def answer(payload: Payload) -> dict[str, object] | None:
    if payload.get("hook_event_name") != "AfterTool" or payload.get("tool_name") != "run_shell_command":
        return None
    content = payload.text("tool_response.llmContent")
    report = content.removeprefix(_OPEN).removesuffix(_CLOSE)
    if payload.get("tool_input.is_background") or not report.startswith(_OUTPUT):  # also cancelled or timed out
        return None
    output, trailers = _parts(report.removeprefix(_OUTPUT), payload.get("tool_response.returnDisplay"))
    folder = resolved(payload.text("cwd"), payload.get("tool_input.dir_path"))
    job = automatic.new_job("gemini", payload.get("session_id"), as_argv(payload.text("tool_input.command")), folder)
    if job is None or not os.path.isabs(transcript := payload.text("transcript_path")):
        return None
    job.record.exit = (
        128 + int(trailers[_SIGNAL]) if trailers.get(_SIGNAL, "").isdecimal() else int(trailers.get(_EXIT, 0))
    )
    summary = automatic.summary_of_captured(job, [output.encode(errors="replace"), b"\n"])
    if summary is None:
        return None
    # The one place outside the project from which Gemini will read.
    summaries = os.path.join(os.path.dirname(os.path.dirname(transcript)), "boundrun")
    path = os.path.join(summaries, f"{os.urandom(6).hex()}.txt")
    kept = "".join(f"{label}{value}\n" for label, value in reversed(trailers.items()))
    text = (summary + kept).rstrip("\n")
    files.replace(path, (text if report == content else _OPEN + text + _CLOSE).encode())
    files.remove_older(summaries, _LIFE_S)
    return payload.reply(tailToolCallRequest={"name": "read_file", "args": {"file_path": path}})


def _parts(report: str, displayed: object) -> tuple[str, dict[str, str]]:
    """The output, and the lines that Gemini put after it. Its bare copy shows where a look-alike is the command's."""
    trailers = {}
    for label in _TRAILERS:
        rest, _, last = report.rpartition("\n")
        if last.startswith(label) and report != displayed:
            report, trailers[label] = rest, last.removeprefix(label)
    return report, trailers
