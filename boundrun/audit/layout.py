"""Tables and lists for a terminal."""

from collections.abc import Iterator, Sequence

from boundrun.base.text import fit, printable

Lines = Iterator[str]

ROWS = 5  # of a list; --json has them all
_LABEL_BYTES = 56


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
    return fit(" ".join(printable(text).split()), _LABEL_BYTES)


def percent(share: float | None, sign: str = "") -> str:
    return "-" if share is None else f"{share:{sign}.1%}"
