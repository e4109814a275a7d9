"""Any host that reads AGENTS.md."""

from boundrun.hosts.host import Host

HOST = Host("agents", "the agent", ("XDG_CONFIG_HOME", "~/.config", "boundrun", "hosts", "agents"))
