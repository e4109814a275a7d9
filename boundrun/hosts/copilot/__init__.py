"""Copilot."""

from boundrun.hosts.host import Host

HOST = Host("copilot", "Copilot CLI", ("COPILOT_HOME", "~/.copilot"), ("copilot",))
