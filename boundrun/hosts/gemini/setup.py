"""Gemini CLI's set-up: a hook after each shell command."""

import glob
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from boundrun.files import with_tilde
from boundrun.hosts.install import hook_table, jsonc, launchers
from boundrun.hosts.install.edits import Edit, Plan
from boundrun.hosts.install.findings import Finding, blanket_rule, covers_any_command
from boundrun.hosts.install.host import Host
from boundrun.hosts.install.sample import OUTPUT, STATUS, Sample
from boundrun.hosts.install.scope import Scope, text_or_empty
from boundrun.hosts.locate import folder_from

EVENTS = {"AfterTool": "run_shell_command"}

_PROJECT_FILE = ".gemini/settings.json"


def _folder() -> str:
    return os.path.join(folder_from("GEMINI_CLI_HOME", "~"), ".gemini")


def _settings_file(scope: Scope) -> str:
    return os.path.join(scope.project, _PROJECT_FILE) if scope.is_project else os.path.join(_folder(), "settings.json")


def _plan(scope: Scope) -> Plan:
    command = launchers.hook_command(scope)
    edits = [
        launchers.hook(scope.own("hook"), "gemini"),
        Edit(_settings_file(scope), lambda text: hook_table.add(text, EVENTS, command), hook_table.strip, 0o600),
    ]
    notes = ["Restart Gemini CLI."]
    if scope.is_project:
        notes.append("Trust this folder in Gemini CLI, which otherwise ignores the project's hooks.")
    return Plan(edits, notes)


def _run_sample(scope: Scope, sample: Sample) -> str:
    chats = os.path.join(sample.folder, "chats")
    os.mkdir(chats)
    content = f"<untrusted_context>\nOutput: {OUTPUT}Exit Code: {STATUS}\nProcess Group PGID: 1\n</untrusted_context>"
    payload = {
        "hook_event_name": "AfterTool",
        "session_id": "doctor",
        "transcript_path": os.path.join(chats, "session.jsonl"),
        "cwd": sample.folder,
        "tool_name": "run_shell_command",
        "tool_input": {"command": sample.command},
        "tool_response": {"llmContent": content, "returnDisplay": OUTPUT},
    }
    reply = sample.ask(scope.own("hook"), payload)
    summary = jsonc.get(reply, ("hookSpecificOutput", "tailToolCallRequest", "args", "file_path"))
    return text_or_empty(summary) if summary else content


def _both_files(project: str) -> list[str]:
    return list(dict.fromkeys((os.path.join(_folder(), "settings.json"), os.path.join(project, _PROJECT_FILE))))


def _check_reach(scope: Scope) -> Iterator[Finding]:
    for path in _both_files(scope.project):
        if jsonc.peek(path, ("hooksConfig", "enabled")) is False:
            yield Finding("problem", f"{with_tilde(path)} turns hooks off", "set `hooksConfig.enabled` to true")


def _check_rules(project: str) -> Iterator[Finding]:
    for path in _both_files(project):
        rules = jsonc.peek(path, ("tools", "allowed"))
        for rule in map(str, rules if isinstance(rules, list) else ()):
            if (shell := re.fullmatch(r"(?:run_shell_command|ShellTool)\((.*)\)", rule)) and covers_any_command(
                shell[1] + "*"
            ):
                yield blanket_rule(path, rule, "run_shell_command(boundrun show)")
        for policy in sorted(glob.glob(os.path.join(glob.escape(os.path.dirname(path)), "policies", "*.toml"))):
            for prefix in _allowed_prefixes(text_or_empty(policy)):
                if covers_any_command(prefix + "*"):
                    yield blanket_rule(policy, prefix, 'commandPrefix = "boundrun show"')


def _allowed_prefixes(policy: str) -> Iterator[str]:
    with suppress(ValueError, AttributeError, TypeError):
        for rule in tomllib.loads(policy).get("rule", ()):
            prefixes = rule.get("commandPrefix", ()) if rule.get("decision") == "allow" else ()
            yield from [prefixes] if isinstance(prefixes, str) else map(str, prefixes)


GEMINI = Host(
    "gemini", "AfterTool hook", ("gemini",), _folder, _PROJECT_FILE, _plan, _run_sample, _check_rules, _check_reach
)
