"""Copilot CLI's shell calls, which always take bash. The extension names the start-up file for no other shell."""

from boundrun.hosts.script import Script, Startup

STARTUP, WRAPS_WHOLE = Startup("true"), False


def script_in(text: str) -> Script:
    return Script(text)


def sample(command: str) -> tuple[str, dict[str, str]]:
    return command, {"COPILOT_AGENT_SESSION_ID": "doctor"}
