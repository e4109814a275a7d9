"""What pi's extension passes on: a shell call's structured result, which has up to 1 MiB or names the whole copy."""

from boundrun.hosts.common_events import saved_chunks
from boundrun.hosts.events import Event, Finished, Turn
from boundrun.hosts.payload import FormatChanged, Payload

_FORGETTING = ("session_compact", "session_tree")  # after either, the model lacks what it has read


def is_its(payload: Payload) -> bool:
    return payload.get("hook_event_name") in ("tool_result", *_FORGETTING)


def event_in(payload: Payload) -> Event | None:
    if payload.get("hook_event_name") in _FORGETTING:
        return Turn("compacting", payload.text("session_id"), None, lambda text: {})
    if not is_its(payload) or payload.get("result.full_output_error"):
        return None
    if not isinstance(status := payload.get("result.exit_code"), int):
        raise FormatChanged("tool_result came without result.exit_code")
    if payload.get("result.truncated"):
        chunks = saved_chunks(payload.text("result.full_output_path"))
    else:
        chunks = iter([payload.text("result.output").encode(errors="replace")])
    ending = f"\nCommand exited with code {status}" if status else ""

    def reply(summary: str) -> dict[str, object]:
        return {"text": summary + ending}

    return Finished(payload.get("session_id"), payload.text("command"), payload.text("cwd"), status, chunks, reply)


def sample(command: str, output: str, status: int, folder: str) -> dict[str, object]:
    result = {"output": output, "truncated": False, "exit_code": status}
    return {
        "hook_event_name": "tool_result",
        "session_id": "doctor",
        "cwd": folder,
        "command": command,
        "result": result,
    }


def delivered(reply: Payload) -> str:
    return str(reply.get("text") or "")
