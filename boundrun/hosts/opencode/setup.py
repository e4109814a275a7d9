"""opencode's set-up: a plugin that hands tools' results and the conversation's turns to the hook."""

import json
import os
from collections.abc import Iterator
from importlib import resources

from boundrun.hosts.install import jsonc, launchers
from boundrun.hosts.install.edits import SIGNATURE, Plan, whole_file
from boundrun.hosts.install.findings import Finding, blanket_rule, covers_any_command
from boundrun.hosts.install.host import Host
from boundrun.hosts.install.sample import OUTPUT, STATUS, Sample
from boundrun.hosts.install.scope import Scope
from boundrun.hosts.locate import folder_from

_PROJECT_FILE = ".opencode/plugins/boundrun.js"


def _folder() -> str:
    return os.path.join(folder_from("XDG_CONFIG_HOME", "~/.config"), "opencode")


def _plan(scope: Scope) -> Plan:
    in_project, of_user = os.path.join(scope.project, _PROJECT_FILE), os.path.join(_folder(), "plugins", "boundrun.js")
    head = f"// {SIGNATURE}.\nconst LAUNCHER = {json.dumps(scope.own('hook'))}\n\n"
    code = resources.files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")
    plugin = whole_file(in_project if scope.is_project else of_user, head + code)
    return Plan([launchers.hook(scope.own("hook"), "opencode"), plugin], ["Restart opencode."])


def _run_sample(scope: Scope, sample: Sample) -> str:
    payload = {
        "hook_event_name": "tool.execute.after",
        "cwd": sample.folder,
        "input": {"tool": "bash", "sessionID": "doctor", "callID": "doctor", "args": {"command": sample.command}},
        "output": {"output": OUTPUT, "metadata": {"exit": STATUS, "truncated": False}},
    }
    return str(jsonc.get(sample.ask(scope.own("hook"), payload), ("output",)) or OUTPUT)


def _check_rules(project: str) -> Iterator[Finding]:
    for folder in (_folder(), project, os.path.join(project, ".opencode")):
        for path in (os.path.join(folder, name) for name in ("opencode.json", "opencode.jsonc")):
            rules = jsonc.peek(path, ("permission", "bash"))
            for pattern, decision in rules.items() if isinstance(rules, dict) else ():
                if decision == "allow" and covers_any_command(pattern):
                    yield blanket_rule(path, pattern, '"boundrun show *": "allow"')


OPENCODE = Host("opencode", "plugin", ("opencode",), _folder, _PROJECT_FILE, _plan, _run_sample, _check_rules)
