"""The status line, where the user has none."""

from boundrun.base import jsonc
from boundrun.base.settings import Settings
from boundrun.hosts.parts import StatusLine
from boundrun.setup import launchers
from boundrun.setup.edits import Edit, Plan
from boundrun.setup.scope import Scope, names_launcher

_STATUS_LINE = ("statusLine",)


def plan(scope: Scope, part: StatusLine) -> Plan:
    launcher, command, notes = scope.own("statusline"), None, []
    if any(_is_theirs(jsonc.peek(path, _STATUS_LINE)) for path in part.files):
        notes = ["Your status line stays. For boundrun's figures, have it pipe its input to `boundrun statusline`."]
    elif Settings().statusline:
        command = launchers.command_for(launcher)
        notes = ["The status line shows context fill and quality. `boundrun config set statusline false` hides it."]
    edit = Edit(
        part.files[0], lambda text: _with_status_line(text, command), lambda text: _with_status_line(text, None), 0o600
    )
    return Plan([launchers.subcommand(launcher, "statusline"), edit], notes)


def _is_theirs(status_line: object) -> bool:
    command = status_line.get("command") if isinstance(status_line, dict) else None
    return status_line is not None and not names_launcher(command, "statusline")


def _with_status_line(text: str, command: str | None) -> str:
    """What the user added to ours, such as padding, stays."""
    present = jsonc.get(text, _STATUS_LINE)
    if _is_theirs(present):
        return text
    if present is None:
        return jsonc.put(text, _STATUS_LINE, {"type": "command", "command": command}) if command else text
    return jsonc.put(text, (*_STATUS_LINE, "command"), command) if command else jsonc.delete(text, _STATUS_LINE)
