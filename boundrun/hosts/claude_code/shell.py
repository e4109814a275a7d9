"""Claude Code's shell prefix gets every script that the client runs. Only the Bash tool's output reaches the model."""

import os

from boundrun.base.shell import quoted, read_word
from boundrun.hosts.payload import FormatChanged
from boundrun.hosts.script import Script

_START, _END, _NO_INPUT = " && eval ", " && pwd -P >| ", " < /dev/null"
_END_IN_GIT_BASH = " && { case ${PWD-} in "  # goes on to `pwd -PW`
CALL_PATTERN = "*' && eval '*'pwd -P'*"
STARTUP, WRAPS_WHOLE = None, True
AGENT_VARIABLE, AGENT_ENDING = "AI_AGENT", "_agent"
_PROBE = "claude-code-env-keys"


def script_in(script: str) -> Script | None:
    """None unless it runs a command of the model's."""
    if not os.environ.get(AGENT_VARIABLE, "").endswith(AGENT_ENDING) or _PROBE in script:
        return None
    if (found := _parted(script, _END) or _parted(script, _END_IN_GIT_BASH)) is None:
        raise FormatChanged("the Bash tool's script has a shape that is not known, so it was not wrapped")
    if os.environ.get("SANDBOX_RUNTIME") and (writable := os.environ.get("CLAUDE_TMPDIR")):
        # The script exports the same. Until then TMPDIR may name a read-only folder, which cannot hold the log.
        os.environ["TMPDIR"] = writable
    return found


def sample(command: str) -> tuple[str, dict[str, str]]:
    """A script and an environment like the client's."""
    environment = {AGENT_VARIABLE: f"doctor{AGENT_ENDING}", "CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "doctor"}
    return f"true{_START}{quoted(command)}{_NO_INPUT}{_END}/dev/null", environment


def _parted(script: str, ending: str) -> Script | None:
    """The model's own command: the one quoted word between the client's prologue and its note of the folder."""
    body, found, _ = script.rpartition(ending)
    body, at = body.removesuffix(_NO_INPUT), 0
    while found and (at := body.find(_START, at)) >= 0:
        at += len(_START)
        command, end = read_word(body, at)
        # Inside the prologue's own quotes, a word runs on to the end only because its quote is never closed.
        if end == len(body) and (body[at : at + 1] in "'\"" or command == body[at:].replace("\\", "")):
            return Script(command, script[:at], script[end:], is_quoted=True)
    return None
