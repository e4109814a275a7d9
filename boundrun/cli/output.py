"""Printing, for a reader who may be a program, a person, or gone."""

from __future__ import annotations

import os

from boundrun.base import jsontext, system
from boundrun.base.files import write_all
from boundrun.base.text import fit, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


class Printed:
    """How much has gone to stdout, stderr and the pager."""

    bytes = 0


def emit(data: str | bytes, fd: int = 1) -> bool:
    """Returns whether anyone is still reading. Output that is lost in another way, as on a full disk, raises."""
    encoded = data.encode(errors="surrogateescape") if isinstance(data, str) else data
    Printed.bytes += len(encoded)
    try:
        write_all(fd, encoded)
    except OSError as error:
        if fd == 1 and not isinstance(error, ConnectionError):
            raise
        return False
    return True


def emit_json(value: object) -> None:
    emit(jsontext.dumps(value) + "\n")


def complain(message: str) -> None:
    emit(f"[boundrun] {fit(printable(message), 380)}\n", 2)


def wants_colour() -> bool:
    return system.is_terminal(1) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit_summary(summary: str, spare_bytes: int) -> None:
    if wants_colour():
        from boundrun.cli.colour import coloured

        summary = coloured(summary, spare_bytes)
    emit(summary)


def emit_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A table fitted to the terminal for a person, and plain columns for a program."""
    cells = [[printable(cell) for cell in row] for row in rows]
    if system.is_terminal(1):
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(*headings, box=None, pad_edge=False)
        for row in cells:
            table.add_row(*map(Text, row))
        Console(color_system="auto" if wants_colour() else None).print(table)
        return
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    emit("".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in (headings, *cells)))


def page(texts: Iterable[bytes]) -> None:
    import subprocess

    from boundrun.capture import on_path

    if not (pager := os.environ.get("PAGER") or on_path("less")):
        all(map(emit, texts))
        return
    # The user's own PAGER is a shell command by convention; the log reaches it only as input.
    with subprocess.Popen(
        pager, shell=bool(os.environ.get("PAGER")), stdin=subprocess.PIPE, env={"LESS": "FX", **os.environ}
    ) as process:
        assert process.stdin
        fd = process.stdin.fileno()
        all(emit(text, fd) for text in texts)
