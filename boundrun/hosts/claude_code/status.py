"""What Claude Code's payloads say of the context. The status line's says the most."""

from boundrun.hosts.claude_code.rows import tokens_in
from boundrun.hosts.events import Gauge
from boundrun.hosts.payload import Payload
from boundrun.hosts.rows import count, string, table


def gauge_in(payload: Payload) -> Gauge:
    gauge = Gauge()
    gauge.conversation, gauge.transcript = string(payload.get("session_id")), string(payload.get("transcript_path"))
    gauge.model = string(payload.get("model.display_name")) or string(payload.get("model.id"))
    gauge.is_subagent = bool(payload.get("agent_id"))
    gauge.window_tokens = count(payload.get("context_window.context_window_size"))
    gauge.prompt_tokens = sum(tokens_in(table(payload.get("context_window.current_usage")))[:-1])
    given = payload.get("context_window.used_percentage")
    if isinstance(given, int | float) and not isinstance(given, bool) and 0 <= given < 1e9:
        gauge.fill = min(100, round(given))
    return gauge
