"""Gemini CLI's policies. The rule with the highest priority decides."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from boundrun.base.errors import UsageError
from boundrun.base.files import matching
from boundrun.hosts.client import Client, client_of
from boundrun.hosts.gemini import HOST
from boundrun.hosts.gemini.config import SYSTEM_FOLDER, layers_of
from boundrun.hosts.layers import Layer, toml_layer
from boundrun.hosts.permissions import Decision, Permission, by_text
from boundrun.hosts.rows import tables

SHELL_TOOL, READ_TOOL = "run_shell_command", "read_file"
_DECISIONS = {"allow": Decision.ALLOW, "ask_user": Decision.ASK, "deny": Decision.DENY}
_CONDITIONS = ("modes", "interactive", "subagent", "toolAnnotations")
# The client's own numbers. A policy's priority, 0 to 999, is added to that of its tier.
_EXTENSIONS, _USERS, _ADMINISTRATORS = 2000, 4000, 5000
_EXCLUDED, _TO_CONFIRM, _ALLOWED, _CORE, _BELOW = 4400, 4350, 4300, 4250, -10


@dataclass(frozen=True)
class Policy:
    """`rule` has the keys of a `[[rule]]` table."""

    origin: str
    priority: int
    rule: Mapping[str, Any]

    @property
    def decision(self) -> Decision:
        return _DECISIONS[self.rule["decision"]]

    @property
    def is_certain(self) -> bool:
        return not any(key in self.rule for key in _CONDITIONS)

    @property
    def prefixes(self) -> list[str]:
        return _texts(self.rule.get("commandPrefix"))

    @property
    def text(self) -> str:
        pattern = self.rule.get("commandRegex") or self.rule.get("argsPattern")
        return ", ".join(self.prefixes or _texts(pattern or self.rule.get("toolName")))

    def is_about(self, tool: str) -> bool:
        return "mcpName" not in self.rule and not {tool, "*"}.isdisjoint(_texts(self.rule.get("toolName")))

    def matches(self, arguments: Mapping[str, object]) -> bool:
        """Patterns are searched for in the arguments as JSON, with a NUL at both ends of each."""
        as_json: Callable[[object], str] = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
        text = "{" + ",".join(f"\0{as_json(key)}:{as_json(arguments[key])}\0" for key in sorted(arguments)) + "}"
        if self.prefixes:
            starts = (re.escape('\0"command":' + as_json(prefix)[:-1]) for prefix in self.prefixes)
            return bool(re.search(rf'(?:{"|".join(starts)})(?:\s|\\?")', text))
        command = self.rule.get("commandRegex")
        pattern = rf'\x00"command":"(?:{command})' if command else self.rule.get("argsPattern")
        if not pattern:
            return True
        from boundrun.base.patterns import search_within_time

        try:
            return bool(search_within_time(str(pattern))(text))
        except UsageError:  # the client passes over such a rule too
            return False


def permissions_in(folder: str, arguments: Mapping[str, object]) -> list[Permission]:
    """`arguments` are those of the shell call."""

    def of(policy: Policy) -> Permission:
        matches = by_text(lambda text: policy.matches({**arguments, "command": text}))
        return Permission(policy.decision, policy.text, policy.origin, matches, policy.is_certain)

    return [of(policy) for policy in policies_of(client_of(HOST, folder)) if policy.is_about(SHELL_TOOL)]


def policies_of(client: Client) -> list[Policy]:
    """The strongest first. Paths for policies take the place of the user's folder, and a project's is not read."""
    layers = layers_of(client)

    def paths(flag: str, key: str) -> list[str]:
        given = _flagged(client, flag) or [path for layer in layers for path in layer.texts(key)]
        return list(map(client.path, given))

    tiers = {
        _ADMINISTRATORS: matching(SYSTEM_FOLDER, "policies/*.toml") or paths("--admin-policy", "adminPolicyPaths"),
        _USERS: paths("--policy", "policyPaths") or [HOST.folder("policies")],
        _EXTENSIONS: matching(HOST.folder("extensions"), "*/policies/*.toml"),
    }
    found = [
        Policy(path, tier + rule["priority"], rule)
        for tier, places in tiers.items()
        for place in places
        for path in (matching(place, "*.toml") if os.path.isdir(place) else [place])
        for rule in tables(toml_layer(path).get("rule"))
        if str(rule.get("decision")) in _DECISIONS and isinstance(rule.get("priority"), int)
    ]
    flags = Layer("--allowed-tools", {"tools": {"allowed": _flagged(client, "--allowed-tools") or None}})
    return sorted([*found, *_in_settings([flags, *layers])], key=lambda policy: -policy.priority)


def _in_settings(layers: list[Layer]) -> Iterator[Policy]:
    """Exclusions add up over the layers. Of the other lists, the strongest counts."""

    def listed(key: str) -> list[tuple[str, str]]:
        holders = [layer for layer in layers if layer.get("tools", key) is not None]
        counting = holders if key == "exclude" else holders[:1]
        return [(layer.origin, entry) for layer in counting for entry in layer.texts("tools", key)]

    def policy(origin: str, entry: str, priority: int, decision: str) -> Policy:
        tool, _, prefix = entry.removesuffix(")").partition("(")
        tool = {"ShellTool": SHELL_TOOL, "ReadFileTool": READ_TOOL}.get(tool, tool)
        prefixes = [prefix] * bool(prefix and tool == SHELL_TOOL)
        return Policy(origin, priority, {"toolName": tool, "commandPrefix": prefixes, "decision": decision})

    yield from (policy(*entry, _EXCLUDED, "deny") for entry in listed("exclude"))
    yield from (policy(*entry, _TO_CONFIRM, "ask_user") for entry in listed("confirmationRequired"))
    for origin, entry in listed("allowed"):
        yield (allowed := policy(origin, entry, _ALLOWED, "allow"))
        if allowed.prefixes:  # a list of commands shuts out the rest
            yield policy(origin, SHELL_TOOL, _ALLOWED + _BELOW, "deny")
    for origin, entry in listed("core"):
        yield from (policy(origin, entry, _CORE, "allow"), policy(origin, "*", _CORE + _BELOW, "deny"))


def _flagged(client: Client, flag: str) -> list[str]:
    return [part.strip() for value in client.option(flag) for part in value.split(",")]


def _texts(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
