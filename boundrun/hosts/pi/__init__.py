"""pi. Its cut has no setting, and it has no permission rules: its users' gates are extensions."""

from boundrun.hosts.host import Cut, Host

CUT = Cut(51_200, lines=2000, keeps_copy=True)
# An older client gives an extension no structured result.
HOST = Host("pi", "pi", ("PI_CODING_AGENT_DIR", "~/.pi/agent"), ("pi",), CUT, least_version="0.99.0")
