"""Claude Code's hooks. None of them rewrites a command or decides a permission."""

from boundrun.hosts.claude_code import background
from boundrun.hosts.payload import Payload


def answer(payload: Payload) -> dict[str, object] | None:
    if payload.get("hook_event_name") == "PreToolUse" and payload.get("tool_name") == "Bash":
        in_background = bool(payload.get("tool_input.run_in_background"))
        background.mark(payload.text("session_id"), payload.text("tool_input.command"), in_background)
    return None
