"""Gemini CLI's set-up: a hook after each shell command."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from boundrun.base import jsonc
from boundrun.base.files import matching, text_or_empty, with_tilde
from boundrun.hosts.gemini import HOST
from boundrun.hosts.parts import Finding, Hooks, Rule, Setup

EVENTS = {"AfterTool": "run_shell_command"}
_PROJECT_FILE = ".gemini/settings.json"


def setup(project: str, is_project: bool) -> Setup:
    files = [HOST.folder("settings.json"), os.path.join(project, _PROJECT_FILE)]
    return Setup(
        "AfterTool hook",
        _PROJECT_FILE,
        [Hooks(files[is_project], EVENTS)],
        ["Trust this folder in Gemini CLI, which otherwise ignores the project's hooks."] * is_project,
        lambda: _allow_rules(files),
        lambda: _hindrances(files),
    )


def _hindrances(files: list[str]) -> Iterator[Finding]:
    for path in dict.fromkeys(files):
        if jsonc.peek(path, ("hooksConfig", "enabled")) is False:
            yield Finding("problem", f"{with_tilde(path)} turns hooks off", "set `hooksConfig.enabled` to true")


def _allow_rules(files: list[str]) -> Iterator[Rule]:
    for path in dict.fromkeys(files):
        rules = jsonc.peek(path, ("tools", "allowed"))
        for rule in map(str, rules if isinstance(rules, list) else ()):
            if shell := re.fullmatch(r"(?:run_shell_command|ShellTool)\((.*)\)", rule):
                yield Rule(path, rule, shell[1] + "*", "run_shell_command(boundrun show)")
        for policy in matching(os.path.dirname(path), "policies/*.toml"):
            for prefix in _allowed_prefixes(text_or_empty(policy)):
                yield Rule(policy, prefix, prefix + "*", 'commandPrefix = "boundrun show"')


def _allowed_prefixes(policy: str) -> Iterator[str]:
    with suppress(ValueError, AttributeError, TypeError):
        for rule in tomllib.loads(policy).get("rule", ()):
            prefixes = rule.get("commandPrefix", ()) if rule.get("decision") == "allow" else ()
            yield from [prefixes] if isinstance(prefixes, str) else map(str, prefixes)
