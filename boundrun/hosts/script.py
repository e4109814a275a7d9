"""How a host hands the model's command to a shell. Its `shell` module has `script_in(text)`, and these:

STARTUP: None if a shell prefix gets the script, else a `Startup`.
WRAPS_WHOLE: whether summaries take this route too, since no hook can replace a result.
feeds_a_program(), where a call's output may go to code of the model's, which must get it as it is.
"""

from __future__ import annotations

from boundrun.base.shell import quoted

# A plugin tells its own process's id. If the call's shell is sh, the first to read the file is one that it started.
STARTED_BY_THE_CLIENT = '[ "${_BR_CLIENT:-$PPID}" = "$PPID" ] && unset _BR_CLIENT'


class Script:
    def __init__(self, command: str, before: str = "", after: str = "", is_quoted: bool = False) -> None:
        self.command, self._before, self._after, self._is_quoted = command, before, after, is_quoted

    def with_command(self, command: str) -> str:
        return self._before + (quoted(command) if self._is_quoted else command) + self._after


class Startup:
    """Shell code by which the start-up file knows the host's call, whose text is in `$_br_text`.

    `is_call` is a test, and may leave only the model's command in that variable. `prelude` is the pattern of a script
    that only prepares, and then becomes the shell of the call.
    """

    def __init__(self, is_call: str, prelude: str = "") -> None:
        self.is_call, self.prelude = is_call, prelude
