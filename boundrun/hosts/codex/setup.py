"""Codex's set-up: the shell's start-up file, and hooks."""

import itertools
import os
from collections.abc import Iterator

from boundrun.base.project import main_tree_of
from boundrun.hosts.client import Client
from boundrun.hosts.codex import HOST
from boundrun.hosts.codex.config import is_trusted
from boundrun.hosts.codex.permissions import rules_of
from boundrun.hosts.common_events import TURNS
from boundrun.hosts.layers import toml_layer
from boundrun.hosts.parts import Finding, Hooks, OldShims, Rule, Setup, ShowRule, TomlVariables
from boundrun.hosts.permissions import Decision
from boundrun.hosts.rows import table

_VARIABLES = ("shell_environment_policy", "set")
_PROJECT_FILE = ".codex/config.toml"
_SHOW_RULE = 'prefix_rule(pattern=["boundrun", "show"], decision="allow")'
_OUTSIDE = "Codex runs it outside the sandbox, as it does every command that a rule allows."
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
        show_rule=ShowRule(os.path.join(folders[is_project], "rules", "boundrun.rules"), _SHOW_RULE, caution=_OUTSIDE),
    )


def _hindrances(hooks: str, project: str | None) -> Iterator[Finding]:
    # Only Codex can tell whether the trust still fits the hook's present text.
    files = [hooks, *([os.path.join(main_tree_of(project), ".codex", "hooks.json")] if project else [])]
    trusted = toml_layer(HOST.folder("config.toml")).get("hooks", "state")
    if not any(key.startswith(f"{file}:pre_tool_use:") for key in table(trusted) for file in files):
        yield Finding("note", f"the hooks are not all trusted; without them {_WITHOUT_HOOKS}", "run /hooks in Codex")
    if project and not is_trusted(Client(project)):
        yield Finding("note", f"Codex reads {_PROJECT_FILE} only in a trusted project", "start Codex here and trust it")


def _allow_rules(project: str) -> Iterator[Rule]:
    for rule in rules_of(Client(project)):
        if rule.decision is Decision.ALLOW and rule.is_certain:
            for prefix in map(" ".join, itertools.product(*rule.pattern)):
                yield Rule(rule.origin, prefix, prefix + " *", _SHOW_RULE)
