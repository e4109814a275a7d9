"""Tables and lists for a terminal."""

import re
from collections.abc import Iterator, Sequence

from boundrun.base.text import fit, printable

Lines = Iterator[str]

ROWS = 5  # of a list; --json has them all
_LABEL_BYTES = 56
_FILE_NAME = re.compile(r"/[^/\s]{1,36}\Z")  # as much as leaves room for a label's start


def table(headings: Sequence[str], rows: Sequence[Sequence[object]], left: Sequence[int] = (0,)) -> Lines:
    """The columns in `left` hold words; the others hold figures."""
    cells = [[f"{cell:,.0f}" if isinstance(cell, int | float) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    for row in (headings, *cells) if cells else ():
        padded = (cell.ljust(widths[n]) if n in left else cell.rjust(widths[n]) for n, cell in enumerate(row))
        yield ("  " + "  ".join(padded)).rstrip()


def some(lines: list[str], most: int = ROWS) -> Lines:
    yield from lines[:most]
    if len(lines) > most:
        yield f"  ... and {len(lines) - most:,} more, which --json lists"


def names(texts: Sequence[str], most: int = ROWS) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def label(text: str) -> str:
    """A long one is cut before the file's name that it ends in."""
    line = " ".join(printable(text).split())
    name = found[0] if (found := _FILE_NAME.search(line)) else ""
    return fit(line.removesuffix(name), _LABEL_BYTES - len(name)) + name


def percent(share: float | None, sign: str = "") -> str:
    return "-" if share is None else f"{share:{sign}.1%}"
