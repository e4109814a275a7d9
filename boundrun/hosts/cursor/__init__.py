"""Cursor. It has no folder that we use, so its receipts lie with our settings."""

from boundrun.hosts.host import Host

HOST = Host(
    "cursor", "Cursor", ("XDG_CONFIG_HOME", "~/.config", "boundrun", "hosts", "cursor"), ("cursor", "cursor-agent")
)
