"""Codex's hooks. Commands reach boundrun through the shims, so no event of a tool needs an answer."""

from boundrun.hosts.payload import Payload


def answer(payload: Payload) -> dict[str, object] | None:
    settings = payload.settings()
    if not settings.routes_act or payload.get("hook_event_name") not in ("SessionStart", "PreCompact", "SessionEnd"):
        return None
    from boundrun.hosts import lifecycle

    # A subagent's `session_id` is its parent's.
    thread = payload.text("agent_id" if payload.get("agent_id") else "session_id")
    return lifecycle.answer("codex", thread, payload, settings)
