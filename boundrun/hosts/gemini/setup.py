"""Gemini CLI's set-up: a hook after each shell command, and the shell's start-up file for pipes."""

import os
from collections.abc import Iterator

from boundrun.base import jsonc
from boundrun.base.files import with_tilde
from boundrun.hosts.client import Client
from boundrun.hosts.gemini import HOST
from boundrun.hosts.gemini.permissions import policies_of
from boundrun.hosts.gemini.ways_in import WaysIn
from boundrun.hosts.inventory import folders_down
from boundrun.hosts.parts import EnvFile, Finding, Hooks, Rule, Setup, ShowRule
from boundrun.hosts.permissions import Decision

EVENTS = {"AfterTool": "run_shell_command"}
_PROJECT_FILE = ".gemini/settings.json"
# At the lowest priority, so that each of the user's own policies wins.
_SHOW_POLICY = """\
[[rule]]
toolName = "run_shell_command"
commandPrefix = "boundrun show"
decision = "allow"
priority = 0"""


def setup(project: str, is_project: bool) -> Setup:
    files = [HOST.folder("settings.json"), os.path.join(project, _PROJECT_FILE)]
    return Setup(
        "AfterTool hook",
        _PROJECT_FILE,
        [Hooks(files[is_project], EVENTS, guard=("BeforeTool", "run_shell_command")), _env_file(project, is_project)],
        ["Trust this folder in Gemini CLI, which otherwise ignores the project's hooks."] * is_project,
        lambda: _allow_rules(project),
        lambda: _hindrances(files, project),
        # It reads no policies of a project's, and an entry in `tools.allowed` would shut out all other commands.
        show_rule=None if is_project else ShowRule(HOST.folder("policies", "boundrun.toml"), _SHOW_POLICY),
        instruction_files=("GEMINI.md", "GEMINI.md"),
    )


def _env_file(project: str, is_project: bool) -> EnvFile:
    """It looks upwards from where it starts, and then in the home folder."""
    home = os.path.dirname(HOST.folder())
    folders = [*reversed(folders_down("/", project)), home]
    searched = [os.path.join(folder, name) for folder in folders for name in (".gemini/.env", ".env")]
    return EnvFile(searched[:2] if is_project else searched[-2:], searched)


def _hindrances(files: list[str], project: str) -> Iterator[Finding]:
    for path in dict.fromkeys(files):
        if jsonc.peek(path, ("hooksConfig", "enabled")) is False:
            yield Finding("problem", f"{with_tilde(path)} turns hooks off", "set `hooksConfig.enabled` to true")
    ways = WaysIn(Client(project), HOST.folder("tmp", "project", "boundrun", "summary.txt"), has_subagents=True)
    if ways.no_file:
        message = (
            f"{'no command is' if ways.no_error else 'only failing commands are'} summarised, since {ways.no_file}"
        )
        yield Finding("note", message, "change that, or have the agent write `boundrun -- COMMAND`")


def _allow_rules(project: str) -> Iterator[Rule]:
    for policy in policies_of(Client(project)):
        is_listed = not policy.origin.endswith(".toml")
        safe = "run_shell_command(boundrun show)" if is_listed else 'commandPrefix = "boundrun show"'
        if policy.decision is Decision.ALLOW:
            yield from (Rule(policy.origin, prefix, prefix + "*", safe) for prefix in policy.prefixes)
