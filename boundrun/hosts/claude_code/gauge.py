"""How full and how wasteful a conversation's context is, from a payload and the transcript that it names."""

from __future__ import annotations

from boundrun.hosts.rows import count, string, table
from boundrun.store.gauges import Held

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.claude_code.follow import Follower
    from boundrun.hosts.payload import Payload
    from boundrun.settings import Settings


def conversation_of(payload: Payload) -> str:
    return string(payload.get("session_id")) or string(payload.get("transcript_path"))


def remember_window(payload: Payload, settings: Settings) -> int | None:
    """The window's size. The prompt hook is not told it, so it is kept from every payload that is."""
    size = count(payload.get("context_window.context_window_size"))
    conversation = conversation_of(payload)
    if not conversation or payload.get("agent_id"):  # a subagent may have another model
        return size or None
    with Held(conversation, "window", settings.keep_days) as held:
        held.data["tokens"] = size or held.data.get("tokens")
        held.save()
        return count(held.data["tokens"]) or None


def followed(payload: Payload, settings: Settings) -> Follower | None:
    """None if the transcript cannot be read."""
    from boundrun.hosts.claude_code.follow import Follower

    if not (path := string(payload.get("transcript_path"))):
        return None
    with Held(path, "transcript", settings.keep_days) as held:
        follower = Follower(held.data)
        if not follower.catch_up(path):
            return None
        if follower.fingerprint != held.data.get("fingerprint") or follower.offset != held.data["offset"]:
            held.data = follower.saved()
            held.save()
        return follower


def fill(payload: Payload, follower: Follower | None, window: int | None) -> int | None:
    """In percent: the host's own figure, else the last call's prompt as a share of the window."""
    from boundrun.hosts.claude_code.rows import tokens_in

    given = payload.get("context_window.used_percentage")
    if isinstance(given, int | float) and not isinstance(given, bool) and 0 <= given < 1e9:
        return min(100, round(given))
    prompt = sum(tokens_in(table(payload.get("context_window.current_usage")))[:-1])
    prompt = prompt or (follower.prompt_tokens if follower else 0)
    return min(100, round(100 * prompt / window)) if prompt and window else None
