"""The rule that lets `boundrun show` run without approval. It is added only when asked for, and never put back."""

import os

from boundrun.base import jsonc
from boundrun.base.files import text_or_empty
from boundrun.hosts.parts import ShowRule
from boundrun.setup.edits import SIGNATURE, Edit, Plan, whole_file
from boundrun.setup.scope import Scope

_MARK = "allows-show"  # tells our entry in the user's list from one that they wrote


def is_in_place(rule: ShowRule) -> bool:
    if not rule.keys:
        return SIGNATURE in text_or_empty(rule.file)
    return _is_listed(jsonc.peek(rule.file, rule.keys), rule)


def plan(scope: Scope, rule: ShowRule, is_asked_for: bool) -> Plan:
    is_new = is_asked_for and not is_in_place(rule)
    notes = [f"`boundrun show` now needs no approval. {rule.caution}".strip()] * is_new
    if not rule.keys:
        text = f"{rule.comment} {SIGNATURE}.\n{rule.text}\n"
        return Plan([whole_file(rule.file, text if is_new or is_in_place(rule) else None)], notes)
    if not (is_new or os.path.exists(scope.own(_MARK))):
        return Plan([])

    def add(text: str) -> str:
        return jsonc.append(text, rule.keys, rule.text) if is_new else text

    def strip(text: str) -> str:
        listed = jsonc.get(text, rule.keys)
        return jsonc.delete(text, (*rule.keys, listed.index(rule.text))) if _is_listed(listed, rule) else text

    return Plan([whole_file(scope.own(_MARK), f"{SIGNATURE}.\n"), Edit(rule.file, add, strip, 0o600)], notes)


def _is_listed(entries: object, rule: ShowRule) -> bool:
    return isinstance(entries, list) and rule.text in entries
