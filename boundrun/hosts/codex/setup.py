"""Codex's set-up: the shell's start-up file, and hooks."""

import ast
import itertools
import os
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from boundrun.base.files import matching, text_or_empty
from boundrun.hosts.codex import HOST
from boundrun.hosts.common_events import TURNS
from boundrun.hosts.parts import Finding, Hooks, OldShims, Rule, Setup, TomlVariables
from boundrun.hosts.rows import table

_VARIABLES = ("shell_environment_policy", "set")
_PROJECT_FILE = ".codex/config.toml"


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
            Hooks(hooks, dict.fromkeys(TURNS)),
        ],
        [*cautions, "In Codex, run /hooks and trust boundrun's. Until then no brief is delivered after a compaction."],
        lambda: _allow_rules(folders),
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
    if not any(key.startswith(f"{hooks}:") for key in _users_setting("hooks", "state")):
        yield Finding("note", "the hooks are not trusted, so no brief is delivered", "run /hooks in Codex")
    if project and _users_setting("projects", project).get("trust_level") != "trusted":
        yield Finding("note", f"Codex reads {_PROJECT_FILE} only in a trusted project", "start Codex here and trust it")


def _allow_rules(folders: list[str]) -> Iterator[Rule]:
    for path in (path for folder in dict.fromkeys(folders) for path in matching(folder, "rules/*.rules")):
        for prefix in _allowed_prefixes(text_or_empty(path)):
            yield Rule(path, prefix, prefix + " *", 'prefix_rule(pattern=["boundrun", "show"], decision="allow")')


def _allowed_prefixes(rules: str) -> Iterator[str]:
    """Rules are Starlark, which Python's parser reads. One that is built from variables is passed over."""
    try:
        calls = [node for node in ast.walk(ast.parse(rules)) if isinstance(node, ast.Call)]
    except (SyntaxError, ValueError):
        return
    for call in calls:
        with suppress(ValueError, KeyError, TypeError):
            given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
            if given.get("decision", "allow") == "allow":
                choices = [[word] if isinstance(word, str) else word for word in given["pattern"]]
                yield from map(" ".join, itertools.product(*choices))
