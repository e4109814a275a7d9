"""Hosts with no safe automatic route get an instruction in a file that they read."""

from boundrun.base import system
from boundrun.base.files import text_or_empty
from boundrun.hosts.parts import Instructions, OldInstructions
from boundrun.setup.edits import MARKDOWN_MARKS, SIGNATURE, Plan, block, whole_file

INSTRUCTIONS = """\
## Running commands

- Put `boundrun --` before tests, builds, linters and installs: `boundrun -- npm test`. The command and its exit
  status are unchanged, and you get the failures in place of the whole output.
- You need no pipe: do not add `| tail`, `| head` or `| grep`. The summary is already bounded, and a pipe hides the
  status. Never put it before a command whose output goes to `|` or `>`: they would get the summary, not the output.
- To see more, do not run the command again. Its last line names the saved log: use `boundrun show ID --lines A-B`
  for a gap marked `[... A-B]`, or `boundrun show ID --grep PATTERN -C 3`.
"""
_ALIAS_NOTE = (
    "To shorten `boundrun --` to `br` in PowerShell, add this to $PROFILE: function br { boundrun '--' @args }"
)
_RULES_NOTE = (
    "The host's permission rules see the wrapped text: a rule for `git push` does not match `boundrun -- git push`. "
    "Never allow `boundrun` as a whole; allowing `boundrun show` is safe."
)


def _notes() -> list[str]:
    return [_RULES_NOTE] if system.HAS_SH else [_RULES_NOTE, _ALIAS_NOTE]


def plan(part: Instructions) -> Plan:
    if part.heading is None:
        return Plan([block(part.file, MARKDOWN_MARKS, INSTRUCTIONS)], _notes())
    return Plan([whole_file(part.file, f"{part.heading}<!-- {SIGNATURE}. -->\n\n{INSTRUCTIONS}")], _notes())


def plan_for_old(part: OldInstructions) -> Plan:
    if MARKDOWN_MARKS[0] not in text_or_empty(part.file):
        return Plan([])
    return plan(Instructions(part.file)) if part.is_still_read else Plan([block(part.file, MARKDOWN_MARKS, None)])
