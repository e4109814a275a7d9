"""Which agent is asking, and how much of a command's output its host would let through."""

import os

# The innermost first, for when one agent has started another.
_CONVERSATION_VARIABLES = (
    ("codex", "CODEX_THREAD_ID"),
    ("opencode", "BOUNDRUN_CONVERSATION"),
    ("claude-code", "CLAUDE_CODE_SESSION_ID"),
)
_OPENCODE_LINES = 2000


def current() -> tuple[str | None, str | None]:
    """The host and the conversation, as far as the environment tells."""
    for host, variable in _CONVERSATION_VARIABLES:
        if conversation := os.environ.get(variable):
            return host if host != "opencode" or "OPENCODE" in os.environ else None, conversation
    return ("gemini" if os.environ.get("GEMINI_CLI") else None), None


def cut_of(host: str | None, failed: bool) -> int | None:
    """The size past which the host cuts a command's output. docs/hosts.md has the versions that were measured."""
    if host == "claude-code":
        return 10_000 if failed else 30_000
    return {"codex": 40_000, "gemini": 40_000, "opencode": 51_200}.get(host or "")


def would_cut(host: str | None, failed: bool, size: int, lines: int) -> bool:
    cut = cut_of(host, failed)
    return cut is not None and (size > cut or (host == "opencode" and lines > _OPENCODE_LINES))


def delivered(host: str | None, failed: bool, size: int, lines: int) -> int:
    """The bytes of an output that would have reached the model without boundrun.

    Where the host is not known, the lowest cut of those that are is assumed, so that no saving is overstated.
    """
    if cut_of(host, failed) is None:
        return min(size, cut_of("claude-code", failed) or size)
    if not would_cut(host, failed, size, lines):
        return size
    if host == "claude-code" and not failed:
        return 2_000  # a preview, and the path of a copy
    if host == "opencode":
        size = size * min(lines, _OPENCODE_LINES) // max(lines, 1)
    return min(size, cut_of(host, failed) or size)
