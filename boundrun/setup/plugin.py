"""A plugin in JavaScript: this installation's facts, then what all plugins share, then the host's own part."""

import json
from importlib import resources

from boundrun.base.programs import QUIET
from boundrun.base.settings import PROJECT_FILE
from boundrun.hosts.host import Host
from boundrun.hosts.parts import Plugin
from boundrun.setup import launchers, startup_file
from boundrun.setup.edits import SIGNATURE, Plan, whole_file
from boundrun.setup.scope import Scope
from boundrun.summary.plain import SHORT_BYTES


def plan(host: Host, scope: Scope, part: Plugin) -> Plan:
    hook = launchers.hook(scope.own("hook"), host.name)
    constants = {
        "LAUNCHER": hook.path,
        "STARTUP": startup_file.variables(scope),
        "QUIET": QUIET,
        "SHORT_BYTES": SHORT_BYTES,
        "PROJECT_FILE": PROJECT_FILE,
    }
    head = "".join(f"const {name} = {json.dumps(value)}\n" for name, value in constants.items())
    sources = [
        resources.files(__package__) / "bridge.js",
        *(resources.files(part.package) / one for one in part.sources),
    ]
    text = "\n".join([f"// {SIGNATURE}.", head, *(source.read_text(encoding="utf-8") for source in sources)])
    edits = [hook, startup_file.edit(host, scope, {}), whole_file(part.file, text)]
    return Plan(edits, obstacle=startup_file.obstacle(host, scope))
