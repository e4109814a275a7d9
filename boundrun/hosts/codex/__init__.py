"""Codex."""

from boundrun.hosts.host import Cut, Host

CUT = Cut(40_000)
# An older client does not mark a call with that variable.
HOST = Host(
    "codex", "Codex", ("CODEX_HOME", "~/.codex"), ("codex",), CUT, "CODEX_TOOL_CALL_ID", least_version="0.167.0"
)
