"""Codex's hooks."""

from boundrun.hosts.payload import Payload


def answer(payload: Payload) -> dict[str, object] | None:
    """Commands reach boundrun through the shims, so no event of a tool needs an answer."""
    return None
