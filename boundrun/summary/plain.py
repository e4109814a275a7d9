"""Summaries that need no analysis: short output whole, and the last lines when all else fails."""

from __future__ import annotations

from boundrun.base.text import fit, marked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

SHORT_BYTES = 2000
_ORDINARY = bytes(range(32, 127)) + b"\t\n"
_LAST_BYTES, _LINE_BYTES = 1 << 16, 300


class Body:
    """The part of a summary that comes from the output."""

    chosen: frozenset[int] | None = None  # the indexes of its lines, if they were chosen
    widest_gap = ""  # as `show --lines` takes it

    def __init__(self, text: str, shown: int, lines: int, whole: bool) -> None:
        self.text, self.shown, self.lines, self.whole = text, shown, lines, whole


def whole(data: bytes, redact: bool) -> Body:
    lines = _lines(data, redact)
    return Body("".join(f"{line}\n" for line in lines), len(lines), len(lines), whole=True)


def last_lines(chunks: Iterable[bytes], room: int, redact: bool) -> Body:
    total, end = 0, b""
    for chunk in chunks:
        total += chunk.count(b"\n")
        end = (end + chunk)[-_LAST_BYTES:]
    total += end[-1:] not in (b"", b"\n")
    room -= len(f"[... 1-{total}]\n")
    kept: list[str] = []
    for line in reversed(_lines(end, redact)[len(end) == _LAST_BYTES :]):
        text = fit(line, _LINE_BYTES) + "\n"
        room -= len(text.encode())
        if room < 0:
            break
        kept.append(text)
    gap = f"[... 1-{total - len(kept)}]\n" if len(kept) < total else ""
    return Body(gap + "".join(reversed(kept)), len(kept), total, whole=False)


def _lines(data: bytes, redact: bool) -> list[str]:
    if not data:
        return []
    if redact or data.translate(None, _ORDINARY):
        from boundrun.base.clean import clean_lines, with_line_feeds

        return [marked(line) for line in clean_lines(b"".join(with_line_feeds([data])).removesuffix(b"\n"), redact)]
    return [marked(line) for line in data.decode().removesuffix("\n").split("\n")]
