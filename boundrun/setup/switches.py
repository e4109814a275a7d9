"""Settings of a host's that a route needs. The user's own choice stands, and --remove takes back only ours."""

import json

from boundrun.base import jsonc
from boundrun.base.files import text_or_empty
from boundrun.hosts.parts import Switches
from boundrun.hosts.rows import parse_text
from boundrun.setup.edits import SIGNATURE, Edit, Plan, whole_file
from boundrun.setup.scope import Scope

_RECORD = "switched.json"  # nothing in a switch itself tells who set it


def plan(scope: Scope, part: Switches) -> Plan:
    recorded = (parse_text(text_or_empty(scope.own(_RECORD))) or {}).get("keys")
    if isinstance(recorded, list):
        ours = [keys for keys in part.values if list(keys) in recorded]
    elif any(jsonc.peek(part.file, keys) is not None for keys in part.unless):
        return Plan([])
    else:
        ours = [keys for keys in part.values if jsonc.peek(part.file, keys) is None]

    def add(text: str) -> str:
        for keys in ours:
            text = jsonc.put(text, keys, part.values[keys]) if jsonc.get(text, keys) is None else text
        return text

    def strip(text: str) -> str:
        for keys in ours:
            text = jsonc.delete(text, keys) if jsonc.get(text, keys) == part.values[keys] else text
        return text

    record = whole_file(scope.own(_RECORD), json.dumps({"about": SIGNATURE, "keys": ours}) + "\n")
    return Plan([record, Edit(part.file, add, strip, 0o600)], [part.note])
