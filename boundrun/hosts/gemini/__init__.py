"""Gemini CLI."""

from boundrun.hosts.host import Cut, Host

HOST = Host("gemini", "Gemini CLI", ("GEMINI_CLI_HOME", "~", ".gemini"), ("gemini",), Cut(40_000))
