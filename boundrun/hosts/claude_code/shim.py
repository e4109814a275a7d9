"""Claude Code's shell prefix gets every script that the client runs. Only the Bash tool's output reaches the model."""

from __future__ import annotations

import os

from boundrun.hosts import automatic
from boundrun.hosts.claude_code import background
from boundrun.shell import as_argv, read_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.digest import Job

_START, _END, _NO_INPUT = " && eval ", " && pwd -P >| ", " < /dev/null"
_PROBE = "claude-code-env-keys"


def job_for(argv: list[str]) -> Job | None:
    if not os.environ.get("AI_AGENT", "").endswith("_agent") or _PROBE in argv[-1]:
        return None
    command = command_in(argv[-1])
    if command is None:
        from boundrun.hosts.faults import FormatChanged

        raise FormatChanged("the Bash tool's script has a shape that is not known, so it was not wrapped")
    conversation = os.environ.get("CLAUDE_CODE_SESSION_ID")
    if background.is_marked(conversation or "", command) or not os.path.sameopenfile(1, 2):
        return None
    if os.environ.get("SANDBOX_RUNTIME") and (writable := os.environ.get("CLAUDE_TMPDIR")):
        # The script exports the same. Until then TMPDIR may name a read-only folder, which cannot hold the log.
        os.environ["TMPDIR"] = writable
    return automatic.new_job("claude-code", conversation, as_argv(command))


def command_in(script: str) -> str | None:
    """The model's own command: the one quoted word between the client's prologue and its note of the folder."""
    body, found, _ = script.rpartition(_END)
    body, at = body.removesuffix(_NO_INPUT), 0
    while found and (at := body.find(_START, at)) >= 0:
        at += len(_START)
        command, end = read_word(body, at)
        # Inside the prologue's own quotes, a word runs on to the end only because its quote is never closed.
        if end == len(body) and (body[at : at + 1] in "'\"" or command == body[at:].replace("\\", "")):
            return command
    return None
