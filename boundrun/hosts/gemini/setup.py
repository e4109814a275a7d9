"""Gemini CLI's set-up: a hook after each shell command."""

import os

from boundrun.hosts.install import hook_table, launchers
from boundrun.hosts.install.edits import Edit, Plan
from boundrun.hosts.install.host import Host
from boundrun.hosts.install.scope import Scope, folder_from

EVENTS = {"AfterTool": "run_shell_command"}

_PROJECT_FILE = ".gemini/settings.json"


def _folder() -> str:
    return os.path.join(folder_from("GEMINI_CLI_HOME", "~"), ".gemini")


def _settings_file(scope: Scope) -> str:
    return os.path.join(scope.project, _PROJECT_FILE) if scope.is_project else os.path.join(_folder(), "settings.json")


def _plan(scope: Scope) -> Plan:
    command = launchers.hook_command(scope.own("hook"))
    edits = [
        launchers.hook(scope.own("hook"), "gemini"),
        Edit(_settings_file(scope), lambda text: hook_table.add(text, EVENTS, command), hook_table.strip, 0o600),
    ]
    notes = ["Restart Gemini CLI."]
    if scope.is_project:
        notes.append("Trust this folder in Gemini CLI, which otherwise ignores the project's hooks.")
    return Plan(edits, notes)


GEMINI = Host("gemini", "AfterTool hook", ("gemini",), _folder, _PROJECT_FILE, _plan)
