"""Claude Code's set-up: a shell prefix, hooks, and the status line where the user has none."""

import json
import os
import shlex
from collections.abc import Iterator

from boundrun.files import with_tilde
from boundrun.hosts.install import hook_table, jsonc, launchers
from boundrun.hosts.install.edits import SIGNATURE, Edit, Plan, whole_file
from boundrun.hosts.install.findings import Finding, blanket_rule, covers_any_command
from boundrun.hosts.install.host import Host
from boundrun.hosts.install.sample import Sample
from boundrun.hosts.install.scope import Scope, names_launcher, text_or_empty
from boundrun.hosts.locate import folder_of
from boundrun.settings import Settings

EVENTS = {
    "PreToolUse": "Bash",
    "PostToolUse": "Read|mcp__.*",
    **dict.fromkeys(("UserPromptSubmit", "SessionStart", "PreCompact", "SessionEnd")),
}

_VARIABLE = "CLAUDE_CODE_SHELL_PREFIX"
_PREFIX = ("env", _VARIABLE)
_STATUS_LINE = ("statusLine",)
_LOCAL_FILE = ".claude/settings.local.json"
# A flag after such a path would mend Bash calls, but then no MCP server starts.
_CUT_PATH = (
    "Claude Code cuts a shell prefix at ' -', which the path of its folder contains. "
    "Make a link to that folder at a path without it, and set CLAUDE_CONFIG_DIR to the link"
)


def _folder() -> str:
    return folder_of("claude-code")


def _settings_files(project: str) -> list[str]:
    """Strongest first."""
    in_project = [os.path.join(project, name) for name in (_LOCAL_FILE, ".claude/settings.json")]
    return [*in_project, os.path.join(_folder(), "settings.json")]


def _plan(scope: Scope) -> Plan:
    path, *weaker = _settings_files(scope.project)[0 if scope.is_project else 2 :]
    present = _prefix_in(path)
    recorded = _chain_of(present)
    replaced = recorded.get("replaced") if _is_ours(present) else present
    chained = replaced if replaced is not None else _inherited(scope, weaker, recorded.get("inherited"))
    launcher = scope.own("shell-prefix")
    is_in_use = os.environ.get(_VARIABLE) == launcher
    has_status_line = any(_is_theirs(jsonc.peek(each, _STATUS_LINE)) for each in (path, *weaker))
    wants_status_line = Settings().statusline and not has_status_line

    def add(text: str) -> str:
        text = hook_table.add(jsonc.put(text, _PREFIX, launcher), EVENTS, launchers.hook_command(scope))
        return _with_status_line(text, launchers.command_for(scope.own("statusline")) if wants_status_line else None)

    def strip(text: str) -> str:
        if _is_ours(jsonc.get(text, _PREFIX)):
            text = jsonc.delete(text, _PREFIX) if replaced is None else jsonc.put(text, _PREFIX, replaced)
        return _with_status_line(hook_table.strip(text), None)

    chain = {"about": SIGNATURE, "replaced": replaced, "chained": chained, "inherited": None}
    if replaced is None and not any(_prefix_in(other) is not None for other in weaker):
        chain["inherited"] = chained
    edits = [
        whole_file(scope.own("chain.json"), json.dumps(chain) + "\n" if chained or replaced is not None else None),
        launchers.claude_prefix(launcher, _shell_words(chained), is_in_use),
        launchers.hook(scope.own("hook"), "claude-code"),
        launchers.subcommand(scope.own("statusline"), "statusline"),
        Edit(path, add, strip, 0o600),
    ]
    notes = ["Restart Claude Code."]
    if chained:
        notes.append(f"Your shell prefix still runs, inside boundrun's: {chained}")
    if has_status_line:
        notes.append("Your status line stays. For boundrun's figures, have it pipe its input to `boundrun statusline`.")
    elif wants_status_line:
        notes.append("The status line shows context fill and quality. `boundrun config set statusline false` hides it.")
    if scope.is_project:
        notes.append(f"Keep {_LOCAL_FILE} out of version control: it names paths of this machine.")
    elif stronger := _overriding_file(scope):
        notes.append(f"{with_tilde(stronger)} has its own shell prefix, which wins here: use --project to chain it.")
    farewell = "Restart Claude Code: a running session may still start the deleted shell prefix."
    if is_in_use:
        farewell = f"This session still starts {with_tilde(launcher)}, so it stays and now only runs the command. "
        farewell += "Restart Claude Code; another --remove then deletes it."
    return Plan(edits, notes, [farewell], _CUT_PATH if " -" in launcher else None)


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


def _is_ours(prefix: object) -> bool:
    return names_launcher(prefix, "shell-prefix")


def _prefix_in(path: str) -> str | None:
    prefix = jsonc.peek(path, _PREFIX)
    return prefix if isinstance(prefix, str) else None


def _chain_of(prefix: str | None) -> dict[str, str | None]:
    """What one of our prefixes took the place of (`replaced`), runs (`chained`), and found in the environment."""
    if not prefix or not _is_ours(prefix):
        return {}
    try:
        return dict(json.loads(text_or_empty(os.path.join(os.path.dirname(prefix), "chain.json"))))
    except ValueError:
        return {}


def _inherited(scope: Scope, weaker_files: list[str], inherited_before: str | None) -> str | None:
    """Someone else's prefix that would apply were ours not there."""
    for prefix in map(_prefix_in, weaker_files):
        if prefix is not None:
            return _chain_of(prefix).get("chained") if _is_ours(prefix) else prefix
    prefix = os.environ.get(_VARIABLE)
    # Inside a session the variable may have come from the settings, and then says nothing of the user's environment.
    is_from_settings = _is_ours(prefix) or prefix in map(_prefix_in, _settings_files(scope.project))
    return inherited_before if not prefix or is_from_settings else prefix


def _shell_words(prefix: str | None) -> str:
    if not prefix:
        return ""
    program, cut, flags = prefix.rpartition(" -")
    return f"{shlex.quote(program)}{cut}{flags}" if program else shlex.quote(prefix)


def _overriding_file(scope: Scope) -> str | None:
    path = next((path for path in _settings_files(scope.project) if _prefix_in(path) is not None), None)
    is_users = path == _settings_files(scope.project)[-1]
    return path if path and not is_users and not _is_ours(_prefix_in(path)) else None


def _run_sample(scope: Scope, sample: Sample) -> str:
    script = f"true && eval {shlex.quote(sample.command)} < /dev/null && pwd -P >| /dev/null"
    environment = {"AI_AGENT": "claude-code_doctor_agent", "CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "doctor"}
    return sample.run([scope.own("shell-prefix"), script], environment, into_file=True)


def _check_reach(scope: Scope) -> Iterator[Finding]:
    if stronger := _overriding_file(scope):
        message = f"{with_tilde(stronger)} has its own shell prefix, so nothing is wrapped in this project"
        yield Finding("problem", message, "run `boundrun init claude-code --project`, which chains it")
    for path in _settings_files(scope.project):
        if jsonc.peek(path, ("disableAllHooks",)) is True:
            message = f"{with_tilde(path)} turns hooks off, so no brief is delivered, and background calls are wrapped"
            yield Finding("problem", message, "remove `disableAllHooks`")


def _check_rules(project: str) -> Iterator[Finding]:
    for path in dict.fromkeys(_settings_files(project)):
        rules = jsonc.peek(path, ("permissions", "allow"))
        for rule in map(str, rules if isinstance(rules, list) else ()):
            pattern = rule.removeprefix("Bash(").removesuffix(")").replace(":*", "*")
            if rule.startswith("Bash(") and covers_any_command(pattern):
                yield blanket_rule(path, rule, "Bash(boundrun show:*)")


CLAUDE_CODE = Host(
    "claude-code", "shell prefix", ("claude",), _folder, _LOCAL_FILE, _plan, _run_sample, _check_rules, _check_reach
)
