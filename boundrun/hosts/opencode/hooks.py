"""What opencode's plugin passes on."""

from functools import partial

from boundrun.files import CHUNK_BYTES
from boundrun.hosts.payload import Payload
from boundrun.project import resolved
from boundrun.settings import Settings
from boundrun.shell import as_argv

_TURNS = ("session.created", "experimental.session.compacting", "session.compacted", "session.idle")


def answer(payload: Payload) -> dict[str, object] | None:
    event = payload.get("hook_event_name")
    if event == "tool.execute.after" and payload.get("input.tool") == "bash":
        return _after_command(payload)
    settings = payload.settings()
    if not settings.routes_act:
        return None
    if event == "tool.execute.after" and (settings.replace_rereads or settings.replace_results):
        from boundrun.hosts.opencode import replace

        return replace.answer(payload, settings)
    return _at_a_turn(event, payload, settings) if event in _TURNS else None


def _at_a_turn(event: str, payload: Payload, settings: Settings) -> dict[str, object] | None:
    from boundrun.hosts import briefing, lifecycle

    subject = briefing.subject_called(payload.text("input.sessionID"), "opencode")
    text = None
    if event == "session.created":
        text = lifecycle.started(subject, settings, is_new=True)
    elif event == "session.compacted":
        text = lifecycle.compacted(subject, settings)
    else:
        lifecycle.paused(subject, settings, is_compacting=event != "session.idle")
    return {"context": text} if text else None


def _after_command(payload: Payload) -> dict[str, object] | None:
    from boundrun.hosts import automatic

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
