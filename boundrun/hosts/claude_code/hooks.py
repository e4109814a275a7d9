"""Claude Code's hooks. None of them rewrites a command or decides a permission, and each imports only what it uses."""

from boundrun.hosts.payload import Payload


def answer(payload: Payload) -> dict[str, object] | None:
    event, settings = payload.get("hook_event_name"), payload.settings()
    if not settings.routes_act:
        return None
    if event == "UserPromptSubmit":
        from boundrun.hosts.claude_code import nudge

        sentence = nudge.sentence(payload, settings)
        return payload.reply(additionalContext=sentence) if sentence else None
    if event in ("SessionStart", "PreCompact", "SessionEnd") and not payload.get("agent_id"):
        from boundrun.hosts import lifecycle

        return lifecycle.answer("claude-code", payload.text("session_id"), payload, settings)
    if event == "PreCompact":  # a subagent's, which gets no brief: the state at hand is its parent's
        from boundrun.hosts import rereads

        rereads.forget(payload.text("session_id"))
    if event == "PreToolUse" and payload.get("tool_name") == "Bash":
        from boundrun.hosts.claude_code import background, gauge

        in_background = bool(payload.get("tool_input.run_in_background"))
        background.mark(payload.text("session_id"), payload.text("tool_input.command"), in_background)
        if settings.nudge:
            gauge.remember_window(payload, settings)
    if event == "PostToolUse" and (settings.replace_rereads or settings.replace_results):
        from boundrun.hosts.claude_code import replace

        return replace.answer(payload, settings)
    return None
