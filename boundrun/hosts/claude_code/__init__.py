"""Claude Code."""

from boundrun.hosts.host import Cut, Host

CUT = Cut(30_000, if_failed=10_000, preview=2_000, picture=b"data:image/")
# An older client does not set AI_AGENT, by which the prefix knows the model's commands.
HOST = Host(
    "claude-code",
    "Claude Code",
    ("CLAUDE_CONFIG_DIR", "~/.claude"),
    ("claude",),
    CUT,
    gives_a_file=True,
    least_version="2.1.120",
)
