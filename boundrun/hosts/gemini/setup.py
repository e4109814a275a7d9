"""Gemini CLI's set-up: a hook after each shell command, and the shell's start-up file for pipes."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from boundrun.base import jsonc
from boundrun.base.files import matching, text_or_empty, with_tilde
from boundrun.hosts.gemini import HOST
from boundrun.hosts.inventory import folders_down
from boundrun.hosts.parts import EnvFile, Finding, Hooks, Rule, Setup

EVENTS = {"AfterTool": "run_shell_command"}
_PROJECT_FILE = ".gemini/settings.json"


def setup(project: str, is_project: bool) -> Setup:
    files = [HOST.folder("settings.json"), os.path.join(project, _PROJECT_FILE)]
    return Setup(
        "AfterTool hook",
        _PROJECT_FILE,
        [Hooks(files[is_project], EVENTS, guard=("BeforeTool", "run_shell_command")), _env_file(project, is_project)],
        ["Trust this folder in Gemini CLI, which otherwise ignores the project's hooks."] * is_project,
        lambda: _allow_rules(files),
        lambda: _hindrances(files),
    )


def _env_file(project: str, is_project: bool) -> EnvFile:
    """It looks upwards from where it starts, and then in the home folder."""
    home = os.path.dirname(HOST.folder())
    folders = [*reversed(folders_down("/", project)), home]
    searched = [os.path.join(folder, name) for folder in folders for name in (".gemini/.env", ".env")]
    return EnvFile(searched[:2] if is_project else searched[-2:], searched)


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
