"""opencode's set-up: a plugin that hands tools' results and the conversation's turns to the hook."""

import os
from collections.abc import Iterator
from importlib import resources

from boundrun.hosts.client import Client
from boundrun.hosts.host import Host
from boundrun.hosts.opencode import HOST
from boundrun.hosts.opencode.config import layers_of
from boundrun.hosts.parts import Plugin, Rule, Setup, ShowRule
from boundrun.hosts.rows import table, tables

_SAFE_IN_VERSION_2 = '{"action": "shell", "resource": "boundrun show *", "effect": "allow"}'


def setup(project: str, is_project: bool, host: Host = HOST) -> Setup:
    project_file = f".{host.name}/plugins/boundrun.js"
    path = os.path.join(project, project_file) if is_project else host.folder("plugins", "boundrun.js")
    plugin = Plugin(path, __package__, ["plugin.js", *["plugin2.js"] * (host is HOST)])
    # A plugin, since the two versions spell a rule in ways that the other refuses.
    source = (resources.files(__package__) / "show.js").read_text(encoding="utf-8").rstrip()
    show = ShowRule(path.removesuffix(".js") + "-show.js", source, comment="//")
    return Setup("plugin", project_file, [plugin], allow_rules=lambda: _allow_rules(project, host), show_rule=show)


def _allow_rules(project: str, host: Host) -> Iterator[Rule]:
    for layer in layers_of(Client(project), host):
        for pattern, decision in table(layer.get("permission", "bash")).items():
            if decision == "allow":
                yield Rule(layer.origin, pattern, pattern, '"boundrun show *": "allow"')
        for rule in tables(layer.get("permissions")):
            if rule.get("effect") == "allow" and rule.get("action") in ("shell", "*"):
                yield Rule(layer.origin, str(rule.get("resource")), str(rule.get("resource")), _SAFE_IN_VERSION_2)
