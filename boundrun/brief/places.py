"""Names the lines that were touched in a file by the functions and classes that hold them."""

import os

from boundrun.brief.work import Span
from boundrun.read.outline import NoOutline, symbols
from boundrun.read.symbol import VALUE, Symbol

_LARGEST_FILE = 2 << 20


def places_in(path: str, spans: list[Span], is_whole: bool) -> list[str]:
    """Such as `Cart.total 41-43`, for the newest span first. With `is_whole`, the file's other names follow."""
    known = _symbols_of(path)
    named: dict[str, list[Span]] = {}
    for first, last in reversed(spans):
        inside = [one for one in known if one.first <= last and first <= one.last]
        for symbol in _innermost(inside):
            named.setdefault(symbol.name, []).append((max(first, symbol.first), min(last, symbol.last)))
        if not inside:
            named.setdefault("lines", []).append((first, last))
    for symbol in known if is_whole else ():
        if not symbol.depth and symbol.kind != VALUE:
            named.setdefault(symbol.name, [(symbol.first, symbol.last)])
    return [f"{name} {_joined(held)}" for name, held in named.items()]


def _symbols_of(path: str) -> list[Symbol]:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_FILE:
            return []
        with open(path, encoding="utf-8", errors="replace", newline="") as file:
            return symbols(path, file.read())
    except (OSError, NoOutline):
        return []


def _innermost(inside: list[Symbol]) -> list[Symbol]:
    """They come in the file's order, so one that holds others is followed by a deeper one."""
    return [
        one for one, after in zip(inside, [*inside[1:], None], strict=False) if not after or after.depth <= one.depth
    ]


def _joined(spans: list[Span]) -> str:
    merged: list[Span] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return ",".join(f"{first}-{last}" if last > first else str(first) for first, last in merged[:4])
