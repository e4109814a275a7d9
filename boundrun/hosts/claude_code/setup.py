"""Claude Code's set-up: a shell prefix, hooks, and the status line where the user has none."""

import os
from collections.abc import Iterator

from boundrun.base import jsonc
from boundrun.base.files import with_tilde
from boundrun.hosts.claude_code import HOST
from boundrun.hosts.common_events import TURNS
from boundrun.hosts.parts import Finding, Hooks, Prefix, Rule, Setup, StatusLine

EVENTS = {"PreToolUse": "Bash", "PostToolUse": "Read|mcp__.*", **dict.fromkeys(("UserPromptSubmit", *TURNS))}
_LOCAL_FILE = ".claude/settings.local.json"
# A flag after such a path would mend Bash calls, but then no MCP server starts.
_CUT_PATH = (
    "Claude Code cuts a shell prefix at ' -', which the path of its folder contains. "
    "Make a link to that folder at a path without it, and set CLAUDE_CONFIG_DIR to the link"
)


def setup(project: str, is_project: bool) -> Setup:
    files = [
        *(os.path.join(project, name) for name in (_LOCAL_FILE, ".claude/settings.json")),
        HOST.folder("settings.json"),
    ]
    own = files if is_project else files[-1:]
    return Setup(
        "shell prefix",
        _LOCAL_FILE,
        [Prefix("CLAUDE_CODE_SHELL_PREFIX", own[0], files, " -", _CUT_PATH), Hooks(own[0], EVENTS), StatusLine(own)],
        [f"Keep {_LOCAL_FILE} out of version control: it names paths of this machine."] * is_project,
        lambda: _allow_rules(files),
        lambda: _hindrances(files),
    )


def _hindrances(files: list[str]) -> Iterator[Finding]:
    for path in files:
        if jsonc.peek(path, ("disableAllHooks",)) is True:
            message = f"{with_tilde(path)} turns hooks off, so no brief is delivered, and background calls are wrapped"
            yield Finding("problem", message, "remove `disableAllHooks`")


def _allow_rules(files: list[str]) -> Iterator[Rule]:
    for path in dict.fromkeys(files):
        rules = jsonc.peek(path, ("permissions", "allow"))
        for rule in map(str, rules if isinstance(rules, list) else ()):
            if rule.startswith("Bash("):
                pattern = rule.removeprefix("Bash(").removesuffix(")").replace(":*", "*")
                yield Rule(path, rule, pattern, "Bash(boundrun show:*)")
