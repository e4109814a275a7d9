"""pi's shell calls. Those that the user types have no session's id."""

from boundrun.hosts import OUR_VARIABLE
from boundrun.hosts.script import STARTED_BY_THE_CLIENT, Script, Startup

STARTUP, WRAPS_WHOLE = Startup(f'[ -n "${{PI_SESSION_ID-}}" ] && {STARTED_BY_THE_CLIENT}'), False


def script_in(text: str) -> Script:
    return Script(text)


def sample(command: str) -> tuple[str, dict[str, str]]:
    return command, {"PI_SESSION_ID": "doctor", OUR_VARIABLE: "doctor"}
