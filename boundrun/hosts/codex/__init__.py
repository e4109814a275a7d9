"""Codex."""

from boundrun.hosts.host import Cut, Host

HOST = Host("codex", "Codex", ("CODEX_HOME", "~/.codex"), ("codex",), Cut(40_000), "CODEX_TOOL_CALL_ID")
