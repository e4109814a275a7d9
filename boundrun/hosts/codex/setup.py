"""Codex's set-up: the shell's start-up file, and hooks."""

import itertools
import os
import tomllib
from collections.abc import Iterator
from typing import Any

from boundrun.base.files import text_or_empty
from boundrun.hosts.client import Client
from boundrun.hosts.codex import HOST
from boundrun.hosts.codex.permissions import rules_of
from boundrun.hosts.common_events import TURNS
from boundrun.hosts.parts import Finding, Hooks, OldShims, Rule, Setup, TomlVariables
from boundrun.hosts.permissions import Decision
from boundrun.hosts.rows import table

_VARIABLES = ("shell_environment_policy", "set")
_PROJECT_FILE = ".codex/config.toml"
_SHOW_RULE = 'prefix_rule(pattern=["boundrun", "show"], decision="allow")'
_WITHOUT_HOOKS = "no brief is delivered, and no command behind `boundrun --` is held to your rules"


def setup(project: str, is_project: bool) -> Setup:
    folders = [HOST.folder(), os.path.join(project, ".codex")]
    config, hooks = (os.path.join(folders[is_project], name) for name in ("config.toml", "hooks.json"))
    cautions = [
        f"Trust this project in Codex, which otherwise ignores {_PROJECT_FILE}.",
        f"Keep {_PROJECT_FILE} out of version control: it names paths of this machine.",
    ] * is_project
    return Setup(
        "shell start-up file",
        _PROJECT_FILE,
        [
            OldShims(config, _VARIABLES),
            TomlVariables(config, _VARIABLES, HOST.folder("config.toml"), os.path.join(project, _PROJECT_FILE)),
            Hooks(hooks, dict.fromkeys(TURNS), guard=("PreToolUse", "Bash")),
        ],
        [*cautions, f"In Codex, run /hooks and trust boundrun's. Until then {_WITHOUT_HOOKS}."],
        lambda: _allow_rules(project),
        lambda: _hindrances(hooks, project if is_project else None),
    )


def _users_setting(*keys: str) -> dict[str, Any]:
    """A table of the user's configuration; empty if there is none."""
    try:
        value = tomllib.loads(text_or_empty(HOST.folder("config.toml")))
    except ValueError:
        return {}
    for key in keys:
        value = table(value.get(key))
    return value


def _hindrances(hooks: str, project: str | None) -> Iterator[Finding]:
    # Only Codex can tell whether the trust still fits the hook's present text.
    if not any(key.startswith(f"{hooks}:pre_tool_use:") for key in _users_setting("hooks", "state")):
        yield Finding("note", f"the hooks are not all trusted; without them {_WITHOUT_HOOKS}", "run /hooks in Codex")
    if project and _users_setting("projects", project).get("trust_level") != "trusted":
        yield Finding("note", f"Codex reads {_PROJECT_FILE} only in a trusted project", "start Codex here and trust it")


def _allow_rules(project: str) -> Iterator[Rule]:
    for rule in rules_of(Client(project)):
        if rule.decision is Decision.ALLOW and rule.is_certain:
            for prefix in map(" ".join, itertools.product(*rule.pattern)):
                yield Rule(rule.origin, prefix, prefix + " *", _SHOW_RULE)
