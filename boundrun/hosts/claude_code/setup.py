"""Claude Code's set-up: a shell prefix, hooks, and the status line where the user has none."""

import os
from collections.abc import Iterator

from boundrun.base.files import with_tilde
from boundrun.hosts.claude_code import HOST
from boundrun.hosts.claude_code.config import LOCAL_FILE, SHARED_FILE, layers_of
from boundrun.hosts.client import Client
from boundrun.hosts.common_events import TURNS
from boundrun.hosts.parts import Finding, GitBash, Hooks, Prefix, Rule, Setup, ShowRule, StatusLine

EVENTS = {"PreToolUse": "Bash|Monitor", "PostToolUse": "Read|mcp__.*", **dict.fromkeys(("UserPromptSubmit", *TURNS))}
_SHOW_RULE = "Bash(boundrun show:*)"
# A flag after such a path would mend Bash calls, but then no MCP server starts.
_CUT_PATH = (
    "Claude Code cuts a shell prefix at ' -', which the path of its folder contains. "
    "Make a link to that folder at a path without it, and set CLAUDE_CONFIG_DIR to the link"
)


def setup(project: str, is_project: bool) -> Setup:
    files = [
        *(os.path.join(project, name) for name in (LOCAL_FILE, SHARED_FILE)),
        HOST.folder("settings.json"),
    ]
    own = files if is_project else files[-1:]
    return Setup(
        "shell prefix",
        LOCAL_FILE,
        [
            Prefix("CLAUDE_CODE_SHELL_PREFIX", own[0], files, " -", _CUT_PATH),
            Hooks(own[0], EVENTS),
            StatusLine(own),
        ],
        [f"Keep {LOCAL_FILE} out of version control: it names paths of this machine."] * is_project,
        lambda: _allow_rules(project),
        lambda: _hindrances(project),
        show_rule=ShowRule(own[0], _SHOW_RULE, ("permissions", "allow")),
        reaches_linked_trees=True,
        # A shell prefix would there be started as each MCP server's program, which a script cannot be.
        in_git_bash=[GitBash("CLAUDE_CODE_GIT_BASH_PATH", own[0], files), Hooks(own[0], EVENTS), StatusLine(own)],
    )


def _hindrances(project: str) -> Iterator[Finding]:
    deciding = next((layer for layer in layers_of(Client(project)) if layer.get("disableAllHooks") is not None), None)
    if deciding and deciding.get("disableAllHooks") is True:
        lost = "no brief is delivered, background calls are wrapped, and your rules do not reach behind `boundrun --`"
        yield Finding(
            "problem", f"{with_tilde(deciding.origin)} turns hooks off, so {lost}", "remove `disableAllHooks`"
        )


def _allow_rules(project: str) -> Iterator[Rule]:
    for layer in layers_of(Client(project)):
        for rule in layer.texts("permissions", "allow"):
            if rule.startswith("Bash("):
                pattern = rule.removeprefix("Bash(").removesuffix(")").replace(":*", "*")
                yield Rule(layer.origin, rule, pattern, _SHOW_RULE)
