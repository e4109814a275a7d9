"""Codex's rules for commands. Those of all layers count together, and the strictest decides."""

import ast
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from boundrun.base.files import matching, text_or_empty
from boundrun.hosts.client import Client, client_of
from boundrun.hosts.codex import HOST
from boundrun.hosts.codex.config import SYSTEM_FOLDER, project_folders, start_of
from boundrun.hosts.layers import toml_layer
from boundrun.hosts.permissions import Decision, Permission
from boundrun.hosts.rows import tables

_DECISIONS = {"allow": Decision.ALLOW, "prompt": Decision.ASK, "forbidden": Decision.DENY}


@dataclass(frozen=True)
class PrefixRule:
    origin: str
    decision: Decision
    pattern: list[list[str]]  # the choices for each word
    is_certain: bool = True

    def matches(self, words: list[str]) -> bool:
        return len(words) >= len(self.pattern) and all(map(list.__contains__, self.pattern, words))

    @property
    def text(self) -> str:
        return " ".join(map("|".join, self.pattern)) if self.is_certain else "prefix_rule(...)"


def permissions_in(folder: str) -> list[Permission]:
    client = start_of(client_of(HOST, folder))
    rules = sorted([*_required(), *rules_of(client)], key=lambda rule: -rule.decision)
    return [Permission(rule.decision, rule.text, rule.origin, rule.matches, rule.is_certain) for rule in rules]


def rules_of(client: Client) -> Iterator[PrefixRule]:
    own = [] if "--ignore-rules" in client.arguments else [HOST.folder(), *project_folders(client)]
    for folder in (SYSTEM_FOLDER, *own):
        for path in matching(folder, "rules/*.rules"):
            yield from _in_file(path)


def _required() -> Iterator[PrefixRule]:
    layer = toml_layer(os.path.join(SYSTEM_FOLDER, "requirements.toml"))
    for rule in tables(layer.get("rules", "prefix_rules")):
        pattern = [[*word.get("any_of", ()), word.get("token")] for word in tables(rule.get("pattern"))]
        if pattern and (decision := _DECISIONS.get(str(rule.get("decision")))):
            yield PrefixRule(layer.origin, decision, [list(filter(None, choices)) for choices in pattern])


def _in_file(path: str) -> Iterator[PrefixRule]:
    """Rules are Starlark, which Python's parser reads. One that is computed may be about any program the file names."""
    try:
        nodes = list(ast.walk(ast.parse(text_or_empty(path))))
    except (SyntaxError, ValueError, RecursionError):
        return
    for call in nodes:
        if not isinstance(call, ast.Call) or ast.unparse(call.func) != "prefix_rule":
            continue
        given: dict[Any, ast.expr] = dict(zip(("pattern", "decision"), call.args, strict=False))
        given |= {each.arg: each.value for each in call.keywords}
        decision = Decision.ASK
        try:
            decision = _DECISIONS[ast.literal_eval(given.get("decision", "'allow'"))]
            pattern = [[word] if isinstance(word, str) else list(word) for word in ast.literal_eval(given["pattern"])]
            yield PrefixRule(path, decision, [list(map(str, choices)) for choices in pattern])
        except (ValueError, KeyError, TypeError):
            texts = (str(node.value) for node in nodes if isinstance(node, ast.Constant))
            yield PrefixRule(path, decision, [[word for text in texts for word in text.split()]], is_certain=False)
