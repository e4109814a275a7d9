"""What opencode's plugin passes on."""

from functools import partial

from boundrun.files import CHUNK_BYTES
from boundrun.hosts import automatic
from boundrun.hosts.payload import Payload
from boundrun.project import resolved
from boundrun.shell import as_argv


def answer(payload: Payload) -> dict[str, object] | None:
    if payload.get("hook_event_name") != "tool.execute.after" or payload.get("input.tool") != "bash":
        return None
    folder = resolved(payload.text("cwd"), payload.get("input.args.workdir"))
    job = automatic.new_job(
        "opencode", payload.get("input.sessionID"), as_argv(payload.text("input.args.command")), folder
    )
    status = payload.get("output.metadata.exit")
    if job is None or not isinstance(status, int):  # with no status it was cut short, which opencode says in the output
        return None
    job.record.exit = status
    if payload.get("output.metadata.truncated"):
        with open(payload.text("output.metadata.outputPath"), "rb") as file:
            summary = automatic.summary_of_captured(job, iter(partial(file.read, CHUNK_BYTES), b""))
    else:
        summary = automatic.summary_of_captured(job, [payload.text("output.output").encode(errors="replace")])
    return {"output": summary} if summary else None
