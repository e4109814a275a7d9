"""opencode's shell calls. The plugin names the start-up file only for a tool's call."""

from boundrun.hosts import OUR_VARIABLE
from boundrun.hosts.script import STARTED_BY_THE_CLIENT, Script, Startup

STARTUP, WRAPS_WHOLE = Startup(STARTED_BY_THE_CLIENT), False


def script_in(text: str) -> Script:
    return Script(text)


def sample(command: str) -> tuple[str, dict[str, str]]:
    return command, {"OPENCODE": "1", OUR_VARIABLE: "doctor"}
