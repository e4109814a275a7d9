"""opencode."""

from boundrun.hosts.host import Cut, Host

HOST = Host(
    "opencode", "opencode", ("XDG_CONFIG_HOME", "~/.config", "opencode"), ("opencode",), Cut(51_200, lines=2000)
)
