"""Holds a command behind boundrun to the user's rules, which see only the text as it was typed. It grants nothing."""

import shlex
from dataclasses import dataclass

from boundrun.base.files import with_tilde
from boundrun.hook.behind import Behind, Unwrap, commands_behind
from boundrun.hosts.events import Proposed
from boundrun.hosts.permissions import Decision, Permission

_ANY_COMMAND = ["no-rule-names-this"]


@dataclass(frozen=True)
class _Objection:
    decision: Decision
    rule: Permission
    words: list[str]


def objection_to(call: Proposed, unwrap: Unwrap) -> dict[str, object] | None:
    if not (behind := list(commands_behind(call.command, unwrap))):
        return None
    rules = call.permissions()
    objections = [found for command in behind if (found := _objection(command, rules))]
    if not objections:
        return None
    worst = max(objections, key=lambda objection: objection.decision)
    command, rule = shlex.join(worst.words), f"the rule `{worst.rule.text}` in {with_tilde(worst.rule.origin)}"
    if worst.decision is Decision.DENY:
        return call.deny(f"`{command}` is denied by {rule}, and boundrun is no way round it.")
    if call.ask:
        return call.ask(f"boundrun would run `{command}`, which needs approval by {rule}.")
    return call.deny(f"`{command}` may need approval by {rule}. Run it without boundrun, so that the client can tell.")


def _objection(command: Behind, rules: list[Permission]) -> _Objection | None:
    """None unless the command would fare worse without boundrun than with it."""
    rule = next((rule for rule in rules if _counts(rule) and rule.matches(command.words)), None)
    if rule is None:
        return None
    typed = next((rule for rule in rules if rule.is_certain and rule.matches(command.typed)), None)
    decision = rule.decision if rule.is_certain else Decision.ASK
    if decision <= (typed.decision if typed else Decision.ALLOW):
        return None
    if rule.matches(_ANY_COMMAND) and (command.is_reworded or _names_it(typed, command)):
        return None
    return _Objection(decision, rule, command.words)


def _counts(rule: Permission) -> bool:
    """In doubt, one that restricts does. If it is about all commands, the host holds the typed one to it anyway."""
    return rule.is_certain or (rule.decision is not Decision.ALLOW and not rule.matches(_ANY_COMMAND))


def _names_it(rule: Permission | None, command: Behind) -> bool:
    """Whether the user has allowed this very command behind boundrun, which counts for more than a rule for all."""
    start = command.typed[: -len(command.words)]
    is_plain = start + command.words == command.typed
    return bool(rule and rule.decision is Decision.ALLOW and is_plain and not rule.matches(start + _ANY_COMMAND))
