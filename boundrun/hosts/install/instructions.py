"""Hosts with no safe automatic route get an instruction in a file that they read."""

import os

from boundrun.hosts.install.edits import MARKDOWN_MARKS, SIGNATURE, Plan, block, whole_file
from boundrun.hosts.install.host import Host
from boundrun.hosts.install.scope import Scope
from boundrun.hosts.locate import folder_from

INSTRUCTIONS = """\
## Running commands

- Put `boundrun --` before tests, builds, linters and installs: `boundrun -- npm test`. The command and its exit
  status are unchanged, and you get the failures in place of the whole output.
- Never put it before a command whose output goes to `|` or `>`: they would get the summary, not the output.
  Do not add `| tail` or `| grep`, since the summary is already bounded.
- To see more, do not run the command again. Its last line names the saved log: use `boundrun show ID --lines A-B`
  for a gap marked `[... A-B]`, or `boundrun show ID --grep PATTERN -C 3`.
"""
_RULES_NOTE = (
    "The host's permission rules see the wrapped text: a rule for `git push` does not match `boundrun -- git push`. "
    "Never allow `boundrun` as a whole; allowing `boundrun show` is safe."
)
_COPILOT_FILE = ".github/copilot-instructions.md"
_CURSOR_FILE = ".cursor/rules/boundrun.mdc"


def _copilot_folder() -> str:
    return folder_from("COPILOT_HOME", "~/.copilot")


def _receipts(host: str) -> str:
    return os.path.join(folder_from("XDG_CONFIG_HOME", "~/.config"), "boundrun", "hosts", host)


def _copilot(scope: Scope) -> Plan:
    if scope.is_project:
        return Plan([block(os.path.join(scope.project, _COPILOT_FILE), MARKDOWN_MARKS, INSTRUCTIONS)], [_RULES_NOTE])
    edit = block(os.path.join(_copilot_folder(), "copilot-instructions.md"), MARKDOWN_MARKS, INSTRUCTIONS)
    return Plan([edit], [_RULES_NOTE, "Copilot CLI reads this file. For Copilot in an editor, use --project."])


def _cursor(scope: Scope) -> Plan:
    rule = f"---\ndescription: Running commands\nalwaysApply: true\n---\n<!-- {SIGNATURE}. -->\n\n{INSTRUCTIONS}"
    return Plan([whole_file(os.path.join(scope.project, _CURSOR_FILE), rule)], [_RULES_NOTE])


def _agents(scope: Scope) -> Plan:
    return Plan([block(os.path.join(scope.project, "AGENTS.md"), MARKDOWN_MARKS, INSTRUCTIONS)], [_RULES_NOTE])


COPILOT = Host("copilot", "instructions", ("copilot",), _copilot_folder, _COPILOT_FILE, _copilot)
CURSOR = Host(
    "cursor",
    "instructions",
    ("cursor", "cursor-agent"),
    lambda: _receipts("cursor"),
    _CURSOR_FILE,
    _cursor,
    without_user_file="Cursor keeps a user's rules in its settings window, not in a file",
)
AGENTS = Host(
    "agents",
    "instructions",
    (),
    lambda: _receipts("agents"),
    "AGENTS.md",
    _agents,
    without_user_file="there is no user-level AGENTS.md that all hosts read",
)
