"""Names the start-up file in a host's settings. A file of the user's own is chained, and given back by --remove."""

import json
import os
import re

from boundrun.base.files import text_or_empty, with_tilde
from boundrun.hosts.host import Host
from boundrun.hosts.parts import EnvFile, Finding, TomlVariables
from boundrun.hosts.rows import parse_text
from boundrun.setup import startup_file, toml_table
from boundrun.setup.edits import SHELL_MARKS, SIGNATURE, Edit, Plan, block, whole_file
from boundrun.setup.scope import Scope
from boundrun.setup.startup_file import is_ours

# A first-level bash skips BASH_ENV if its input is a network connection, as it assumes where a sandbox will not say.
_NOT_THE_FIRST_SHELL = {"SHLVL": "2"}
_REPLACED = "replaced.json"
_SETTING = re.compile(r"(?m)^[ \t]*(?:export )?BASH_ENV[ \t]*=(.*)")
_QUOTES = re.compile(r"""^["'`]|["'`]$""")


def in_toml(host: Host, scope: Scope, part: TomlVariables) -> Plan:
    ours = startup_file.variables(scope) | _NOT_THE_FIRST_SHELL
    replaced = _users_in(part.file, part.table, ours)

    def add(text: str) -> str:
        for name, value in ours.items():
            text = toml_table.put(text, part.table, name, value)
        return text

    def strip(text: str) -> str:
        present = toml_table.entries(text, part.table)
        for name in ours if is_ours(present.get("BASH_ENV")) else ():
            if is_ours(present.get(name)) or present.get(name) == ours[name]:
                text = toml_table.put(text, part.table, name, replaced.get(name))
        return text

    users = startup_file.users_values([replaced, _users_in(part.weaker_file, part.table, ours)])
    kept = whole_file(scope.own(_REPLACED), json.dumps({"about": SIGNATURE, **replaced}) + "\n" if replaced else None)
    edits = [kept, startup_file.edit(host, scope, users), Edit(part.file, add, strip, 0o600)]
    findings = []
    if not scope.is_project and not is_ours(_entries(part.stronger_file, part.table).get("BASH_ENV", ours["BASH_ENV"])):
        message = f"{with_tilde(part.stronger_file)} has its own BASH_ENV, so nothing is wrapped in this project"
        findings = [Finding("problem", message, f"run `boundrun init {host.name} --project`, which chains it")]
    return Plan(edits, _chained(users), obstacle=startup_file.obstacle(host, scope), hindrances=lambda: findings)


def _entries(path: str, table: tuple[str, str]) -> dict[str, object]:
    try:
        return toml_table.entries(text_or_empty(path), table)
    except ValueError:
        return {}


def _users_in(path: str, table: tuple[str, str], ours: dict[str, str]) -> dict[str, str]:
    """What the file has, or had before we took its place."""
    entries = _entries(path, table)
    if is_ours(file := entries.get("BASH_ENV")):
        entries = parse_text(text_or_empty(os.path.normpath(f"{file}/../../{_REPLACED}"))) or {}
    return {name: value for name in ours if isinstance(value := entries.get(name), str) and not is_ours(value)}


def _set_in(env_file: str) -> list[str]:
    return [_QUOTES.sub("", value.strip()) for value in _SETTING.findall(text_or_empty(env_file))]


def in_env_file(host: Host, scope: Scope, part: EnvFile) -> Plan:
    """Never makes a file that would hide one of the user's, which may hold their key."""
    ours, read = startup_file.variables(scope)["BASH_ENV"], next(filter(os.path.isfile, part.searched), None)
    chosen = next(filter(os.path.isfile, part.files), None if scope.is_project and read else part.files[0])
    line = f'BASH_ENV="{ours}"\n' if '"' not in ours else f"BASH_ENV=`{ours}`\n"
    users = [value for value in _set_in(chosen or "") if not is_ours(value)]
    chained = {"BASH_ENV": users[-1]} if users else {}
    edits = [block(path, SHELL_MARKS, line if path == chosen else None, 0o600) for path in part.files]
    findings = []
    if (
        (exported := os.environ.get("BASH_ENV", ""))
        and exported not in (ours, *users)
        and ours not in text_or_empty(exported)
    ):
        message = f"pipes are not watched, since {host.title} keeps the BASH_ENV that you export"
        findings = [Finding("note", message, f"add this line at the top of {exported}: . '{ours}'")]
    elif read and read != chosen and not any(map(is_ours, _set_in(read))):
        is_in_project = os.path.dirname(read).removesuffix(os.path.basename(host.folder())).rstrip("/") == scope.project
        remedy = f"run `boundrun init {host.name}{' --project' * is_in_project}`"
        remedy = remedy if is_in_project or read in part.searched[-2:] else f"add this line to it: {line.strip()}"
        message = f"pipes are not watched in this project, since {host.title} reads only {with_tilde(read)} here"
        findings = [Finding("note", message, remedy)]
    notes = [*_chained(chained), *(f"P{finding.message[1:]}: {finding.remedy}" for finding in findings)]
    edits.insert(0, startup_file.edit(host, scope, chained))
    return Plan(edits, notes, obstacle=startup_file.obstacle(host, scope), hindrances=lambda: findings)


def _chained(users: dict[str, str]) -> list[str]:
    return [f"Your {name} still counts: {value}" for name, value in users.items()]
