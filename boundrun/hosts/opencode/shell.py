"""opencode's shell calls. The plugin names the start-up file only for a tool's call."""

from boundrun.hosts import OUR_VARIABLE
from boundrun.hosts.script import Script, Startup

# If the call's own shell is sh, the first to read the file is one that the command started.
STARTUP, WRAPS_WHOLE = Startup('[ "${OPENCODE_PID:-$PPID}" = "$PPID" ]'), False


def script_in(text: str) -> Script:
    return Script(text)


def sample(command: str) -> tuple[str, dict[str, str]]:
    return command, {"OPENCODE": "1", OUR_VARIABLE: "doctor"}
