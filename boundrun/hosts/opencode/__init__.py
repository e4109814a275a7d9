"""opencode."""

from boundrun.hosts.host import Cut, Host

CUT = Cut(51_200, lines=2000, keeps_copy=True)
# An older client does not tell a plugin which call a shell is for.
HOST = Host(
    "opencode", "opencode", ("XDG_CONFIG_HOME", "~/.config", "opencode"), ("opencode",), CUT, least_version="1.2.10"
)
