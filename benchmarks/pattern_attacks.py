"""Reads a regular expression well enough to make the texts on which it could be slow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

OPEN_ENDED = 500  # a repeat that may go on for longer than this
ALPHABET = "a1 A./:-_(\"'[=\\|>\t─é\n"
_TOKEN = re.compile(
    r"(?P<nothing>\(\?[a-z]+\)|\(\?P=\w+\)|\\[bBAZ1-9]|[$^])"
    r"|(?P<opening>\((?:\?(?:P<\w+>|<?[=!]|>|[a-z-]*:|\(\w+\)))?)"
    r"|(?P<repeat>(?:[*+?]|\{(?=,?\d)\d*,?\d*\})[?+]?)"
    r"|\[\^?\]?(?:\\.|[^\]\\])*\]|\\x\w\w|\\u\w{4}|\\.|.",
    re.DOTALL,
)


@dataclass
class Item:
    """One character, with some of those that it matches, or a group, with its alternatives."""

    characters: list[str] = field(default_factory=list)
    choices: list[list["Item"]] = field(default_factory=list)
    is_look_around: bool = False
    least: int = 1
    most: float = 1


def parsed(pattern: str) -> list[Item]:
    groups = [Item(choices=[[]])]
    for token in _TOKEN.finditer(pattern):
        text, items = token[0], groups[-1].choices[-1]
        if token["opening"]:
            items.append(Item(choices=[[]], is_look_around=text.endswith(("=", "!"))))
            groups.append(items[-1])
        elif text == ")":
            groups.pop()
        elif text == "|":
            groups[-1].choices.append([])
        elif token["repeat"]:
            bounds = {"*": "0,", "+": "1,", "?": "0,1"}.get(text[0], text.strip("{}?+")).split(",")
            items[-1].least, items[-1].most = int(bounds[0] or 0), float(bounds[-1] or "inf")
        elif not token["nothing"]:
            tried = dict.fromkeys([*ALPHABET, *text[:5], text[-1]])
            items.append(Item([each for each in tried if re.match(text, each)] or ["a"]))
    return groups


def example(items: list[Item], optional: int = 0, choice: int = 0) -> str:
    """A short text that the sequence matches, with what is optional in it 0 times or once."""
    return "".join(_once(item, optional, choice) * max(item.least, optional) for item in items)


def _once(item: Item, optional: int = 0, choice: int = 0) -> str:
    if item.characters:
        return item.characters[0]
    return "" if item.is_look_around else example(item.choices[choice % len(item.choices)], optional, choice)


def attacks(items: list[Item], lead: str = "", rest: tuple[Item, ...] = ()) -> Iterator[tuple[str, str]]:
    """For each open-ended repeat, a text that leads up to it, and pieces of it and of what follows it."""
    for at, item in enumerate(items):
        before, after = lead + example(items[:at]), [*items[at + 1 :], *rest]
        if item.most > OPEN_ENDED:
            own = item.characters or [_once(item), _once(item, 1), _once(item, 1, 1)]
            sequels = {
                example(after[:count], *how) for count in range(min(len(after), 24) + 1) for how in ((0, 0), (1, 1))
            }
            for piece in (*own, *(own[0] + each for each in (*own[1:], *sequels)), *sequels, before + own[0], before):
                if piece:
                    yield before, piece
        for inner in item.choices:
            yield from attacks(inner, before, tuple(after))
