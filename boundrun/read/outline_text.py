"""An outline as text, in as much detail as the room allows."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable

from boundrun.base.text import fit
from boundrun.base.words import counted
from boundrun.read.symbol import VALUE, Outline, Symbol

# The bytes of a public and of a private signature at each level of detail. 0 is the name alone.
_WIDTHS = ((300, 300), (120, 120), (120, 0), (60, 0), (0, 0))
_LONGEST_NAME = 100
_SHARE_OF_IMPORTS = 8


def render(outline: Outline, room: int, closing: Callable[[str], str]) -> tuple[str, list[Symbol]]:
    """The text, and the symbols in it. `closing` makes the last line from the words for what was left out."""
    symbols = outline.symbols
    imports = _imports(outline.imports, room // _SHARE_OF_IMPORTS)

    def text(shown: list[Symbol], widths: tuple[int, int], left_out: str) -> str:
        return imports + "".join(_row(one, widths[one.is_private]) for one in shown) + closing(left_out)

    for widths in _WIDTHS:
        if len((whole := text(symbols, widths, "" if widths[0] else "names only")).encode()) <= room:
            return whole, symbols
    ranks = _ranks(symbols)
    order = sorted(range(len(symbols)), key=ranks.__getitem__)

    def best(count: int) -> tuple[str, list[Symbol]]:
        shown = [symbols[index] for index in sorted(order[:count])]
        dropped = Counter(ranks[index][0] for index in order[count:])
        words = [counted(dropped[rank], noun) for rank, noun in ((True, "private name"), (False, "other name"))]
        return text(shown, _WIDTHS[-1], " and ".join(one for one in words if one[0] != "0") + " left out"), shown

    too_many = bisect_left(range(min(len(symbols), room)), True, key=lambda count: len(best(count)[0].encode()) > room)
    return best(max(too_many - 1, 0))


def _ranks(symbols: list[Symbol]) -> list[tuple[bool, bool, int]]:
    """The lowest stay longest. A private class stays with its public methods, which others inherit."""
    return [
        (
            one.is_private and not (one.kind == "class" or (following and following.depth > one.depth)),
            one.kind == VALUE,
            one.depth,
        )
        for one, following in zip(symbols, [*symbols[1:], None], strict=False)
    ]


def _row(symbol: Symbol, width: int) -> str:
    lines = f"{symbol.first}-{symbol.last}" if symbol.last > symbol.first else symbol.first
    label = fit(symbol.signature, width) if width else ""
    if not label or (symbol.own_name in symbol.signature and symbol.own_name not in label):
        label = fit(symbol.own_name if symbol.depth else symbol.name, _LONGEST_NAME)
    return f"{' ' * symbol.depth}{lines} {label}\n"


def _imports(names: list[str], room: int) -> str:
    names = list(dict.fromkeys(names))

    def line(count: int) -> str:
        rest = [f"[... {len(names) - count} more]"] * (count < len(names))
        return f"imports: {', '.join(names[:count] + rest)}\n"

    too_many = bisect_left(range(len(names) + 1), True, key=lambda count: len(line(count).encode()) > room)
    return line(max(too_many - 1, 0)) if names else ""
