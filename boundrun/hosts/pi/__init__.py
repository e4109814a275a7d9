"""pi. Its cut has no setting, and it has no permission rules: its users' gates are extensions."""

from boundrun.hosts.host import Cut, Host

HOST = Host("pi", "pi", ("PI_CODING_AGENT_DIR", "~/.pi/agent"), ("pi",), Cut(51_200, lines=2000, keeps_copy=True))
