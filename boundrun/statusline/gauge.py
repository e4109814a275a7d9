"""How full and how wasteful a conversation's context is, from a payload and the transcript that it names."""

from __future__ import annotations

from boundrun.store.gauges import Held

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.hosts.events import Gauge
    from boundrun.hosts.host import Host
    from boundrun.statusline.follow import Follower


def remember_window(gauge: Gauge, settings: Settings) -> int | None:
    """The window's size. The prompt hook is not told it, so it is kept from every payload that is."""
    conversation = gauge.conversation or gauge.transcript
    if not conversation or gauge.is_subagent:  # a subagent may have another model
        return gauge.window_tokens or None
    with Held(conversation, "window", settings.keep_days) as held:
        size: int | None = gauge.window_tokens or held.data.get("tokens")
        held.data["tokens"] = size
        held.save()
        return size


def followed(host: Host, gauge: Gauge, settings: Settings) -> Follower | None:
    """None if the transcript cannot be read."""
    from boundrun.statusline.follow import Follower

    if not gauge.transcript:
        return None
    with Held(gauge.transcript, "transcript", settings.keep_days) as held:
        follower = Follower(host, held.data)
        if not follower.catch_up(gauge.transcript):
            return None
        if follower.fingerprint != held.data.get("fingerprint") or follower.offset != held.data["offset"]:
            held.data = follower.saved()
            held.save()
        return follower


def fill(gauge: Gauge, follower: Follower | None, window: int | None) -> int | None:
    """In percent: the host's own figure, else the last call's prompt as a share of the window."""
    prompt, summed = (follower.prompt_tokens, follower.summed_tokens) if follower else (0, 0)
    # After a call in which the server asked the model twice, the host adds up both prompts.
    is_inflated = window and summed > prompt and gauge.prompt_tokens in (0, summed)
    if not is_inflated:
        if gauge.fill is not None:
            return gauge.fill
        prompt = gauge.prompt_tokens or prompt
    return min(100, round(100 * prompt / window)) if prompt and window else None
