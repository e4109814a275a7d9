"""Edits to JSON that a person wrote. Text is spliced, so comments, trailing commas and the layout stay."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from boundrun.base.files import text_or_empty

Keys = Sequence[str | int]

_GAP = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]*(?://[^\r\n]*|/\*.*?\*/))*", re.DOTALL)


@dataclass
class _Node:
    start: int
    end: int
    value: Any
    lead: int = 0  # where its key starts; in a list, where it starts itself
    key: str | int = 0
    comma: int | None = None
    children: list["_Node"] = field(default_factory=list)


def load(text: str) -> dict[str, Any]:
    """Raises ValueError unless the text is one object, or has nothing but comments."""
    return {} if _is_blank(text) else dict(_root(text).value)


def get(text: str, keys: Keys) -> Any:
    trail = [] if _is_blank(text) else _trail(text, keys)
    return trail[-1].value if len(trail) > len(keys) else None


def peek(path: str, keys: Keys) -> Any:
    """A value in a file that is only looked at; None if the file does not parse."""
    try:
        return get(text_or_empty(path), keys)
    except ValueError:
        return None


def put(text: str, keys: Sequence[str], value: object) -> str:
    if _is_blank(text):
        text += ("" if not text or text.endswith("\n") else newline_of(text)) + "{}" + newline_of(text)
    trail = _trail(text, keys)
    node, missing = trail[-1], keys[len(trail) - 1 :]
    if not missing:
        return text if node.value == value else text[: node.start] + _dumps(value) + text[node.end :]
    if not isinstance(node.value, dict):
        raise ValueError(f"{'.'.join(keys[: len(trail) - 1])} is not an object")
    for key in reversed(missing[1:]):
        value = {key: value}
    return _add_child(text, node, _dumps(missing[0]) + ": ", value)


def append(text: str, keys: Sequence[str], value: object) -> str:
    present = get(text, keys)
    if present is None:
        return put(text, keys, [value])
    if not isinstance(present, list):
        raise ValueError(f"{'.'.join(keys)} is not a list")
    return _add_child(text, _trail(text, keys)[-1], "", value)


def delete(text: str, keys: Keys) -> str:
    """Take out an entry that exists, and the containers that held nothing else, not even a comment."""
    *_, parent, node = _trail(text, keys)
    start = len(text[: node.lead].rstrip(" \t"))
    after = node.end if node.comma is None else node.comma + 1
    rest = ("" if node.comma is None else text[node.end : node.comma]) + text[after:]
    if text[:start].endswith("\n") and rest.lstrip(" \t").startswith(("\r\n", "\n")):
        start -= 2 if text[:start].endswith("\r\n") else 1
    edited = text[:start] + rest
    if node.comma is None and len(parent.children) > 1 and (comma := parent.children[-2].comma) is not None:
        edited = edited[:comma] + edited[comma + 1 :]
    if len(keys) > 1 and edited[parent.start + 1 :].lstrip().startswith(("}", "]")):
        return delete(edited, keys[:-1])
    return edited


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _dumps(value: object, indent: str | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _add_child(text: str, parent: _Node, label: str, value: object) -> str:
    last = parent.children[-1] if parent.children else None
    indented = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
    step = indented[0] if indented else "  "
    outer = newline_of(text) + _indent_at(text, parent.start)
    if last and "\n" not in text[parent.start : parent.end]:
        entry = " " + label + _dumps(value)
    else:
        on_own_line = last and "\n" in text[parent.start : last.lead]
        inner = newline_of(text) + _indent_at(text, last.lead) if last and on_own_line else outer + step
        entry = inner + label + _dumps(value, step).replace("\n", inner)
    if last is None:
        at = _skip(text, parent.start + 1, _REST_OF_LINE)
        return text[:at] + entry + ("" if "\n" in text[at : parent.end] else outer) + text[at:]
    if last.comma is not None:
        at = _skip(text, last.comma + 1, _REST_OF_LINE)
        return text[:at] + entry + "," + text[at:]
    at = _skip(text, last.end, _REST_OF_LINE)
    return text[: last.end] + "," + text[last.end : at] + entry + text[at:]


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _skip(text: str, at: int, pattern: re.Pattern[str] = _GAP) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _is_blank(text: str) -> bool:
    return _skip(text, 0) == len(text)


def _trail(text: str, keys: Keys) -> list[_Node]:
    """The root, and the nodes along the keys as far as they exist. Of two equal keys the last counts."""
    trail = [_root(text)]
    for key in keys:
        matching = [child for child in trail[-1].children if child.key == key]
        if not matching:
            break
        trail.append(matching[-1])
    return trail


def _root(text: str) -> _Node:
    root = _parse(text, _skip(text, 0))
    if (end := _skip(text, root.end)) < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    if not isinstance(root.value, dict):
        raise ValueError("it is not a JSON object")
    return root


def _parse(text: str, start: int) -> _Node:
    closer = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if closer is None:
        value, end = json.JSONDecoder().raw_decode(text, start)
        return _Node(start, end, value)
    children: list[_Node] = []
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        if children and children[-1].comma is None:
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
        lead, key = at, len(children)
        if closer == "}":
            name = _parse(text, at)
            key, at = name.value, _skip(text, name.end)
            if not isinstance(name.value, str) or not text.startswith(":", at):
                raise json.JSONDecodeError("Expecting a quoted name and ':'", text, lead)
            at = _skip(text, at + 1)
        child = _parse(text, at)
        child.lead, child.key = lead, key
        at = _skip(text, child.end)
        if text.startswith(",", at):
            child.comma, at = at, _skip(text, at + 1)
        children.append(child)
    value = {child.key: child.value for child in children} if closer == "}" else [child.value for child in children]
    return _Node(start, at + 1, value, children=children)
