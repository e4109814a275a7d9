"""opencode's set-up: a plugin that hands tools' results and the conversation's turns to the hook."""

import os
from collections.abc import Iterator
from importlib import resources

from boundrun.base import jsonc
from boundrun.hosts.opencode import HOST
from boundrun.hosts.parts import Plugin, Rule, Setup

_PROJECT_FILE = ".opencode/plugins/boundrun.js"


def setup(project: str, is_project: bool) -> Setup:
    path = os.path.join(project, _PROJECT_FILE) if is_project else HOST.folder("plugins", "boundrun.js")
    source = resources.files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")
    return Setup("plugin", _PROJECT_FILE, [Plugin(path, source)], allow_rules=lambda: _allow_rules(project))


def _allow_rules(project: str) -> Iterator[Rule]:
    for folder in (HOST.folder(), project, os.path.join(project, ".opencode")):
        for path in (os.path.join(folder, name) for name in ("opencode.json", "opencode.jsonc")):
            rules = jsonc.peek(path, ("permission", "bash"))
            for pattern, decision in rules.items() if isinstance(rules, dict) else ():
                if decision == "allow":
                    yield Rule(path, pattern, pattern, '"boundrun show *": "allow"')
