"""Claude Code."""

from boundrun.hosts.host import Cut, Host

HOST = Host(
    "claude-code",
    "Claude Code",
    ("CLAUDE_CONFIG_DIR", "~/.claude"),
    ("claude",),
    Cut(30_000, if_failed=10_000, preview=2_000),
    gives_a_file=True,
)
