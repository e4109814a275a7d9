"""The ways in which `read` gives a file: whole, as an outline, or in part. Each stays within its room."""

import shlex
from dataclasses import dataclass, field
from difflib import get_close_matches

from boundrun.base.errors import UsageError
from boundrun.base.text import fit, printable
from boundrun.base.words import counted
from boundrun.read import outline_text
from boundrun.read.outline import outline
from boundrun.read.source import Source
from boundrun.read.symbol import NoOutline, Outline, Symbol

LARGEST_OUTLINED_BYTES = 4 << 20
_GLIMPSE_BYTES = 600


@dataclass
class View:
    kind: str
    text: str
    more: str | None = None  # the command that continues it
    symbols: list[Symbol] = field(default_factory=list)


class Views:
    """`options` are those that a command which continues a view has to say again."""

    def __init__(self, source: Source, room: int, outline_room: int, options: list[str]) -> None:
        self._source, self._room, self._outline_room, self._options = source, room, outline_room, options

    def command(self, *words: str, room: int | None = None) -> str:
        path = self._source.path
        named = shlex.quote("./" * path.startswith("-") + path)
        if not path.isprintable() or len(named.encode()) > (room or self._room) // 4:
            named = "FILE"
        return " ".join(["boundrun read", named, *words, *self._options])

    def whole(self) -> View:
        return (
            View("whole", self._source.text) if self._source.text else View("empty", "[boundrun] the file is empty\n")
        )

    def binary(self) -> View:
        facts = f"{self._source.bytes:,} bytes with NUL among them"
        return View("binary", f"[boundrun] not shown: a binary file, or text that is not UTF-8 ({facts})\n")

    def first_read(self) -> View:
        return self.whole() if len(self._source.text.encode()) <= self._room else self.outline()

    def outline(self, span: tuple[int, int] | None = None, name: str | None = None) -> View:
        """Of the file, or of what lies in these lines or in this symbol."""
        source, room = self._source, self._outline_room
        if not source.text:
            return self.whole()
        size = f"{counted(len(source.lines), 'line')}, {source.bytes:,} bytes"
        if source.is_minified and not name:
            note = f"[boundrun] no outline: minified, or data in long lines ({size}). "
            note += f"Whole: {self.command('--full', room=room)}\n"
            return View("minified", fit(source.text, min(_GLIMPSE_BYTES, room - len(note.encode()) - 1)) + "\n" + note)
        try:
            found, matches = self._outline_with(name) if name else (self._outline(), [])
        except NoOutline as error:
            why = f"[boundrun] no outline: {fit(printable(str(error)), room // 4)}\n"
            return self._part("start", *(span or (1, len(source.lines))), room, why)
        if spans := [span] if span else [(one.first, one.last) for one in matches]:
            inside = [one for one in found.symbols if any(a <= one.last and one.first <= b for a, b in spans)]
            found = Outline(inside, doubt=found.doubt)

        def closing(left_out: str) -> str:
            facts = "; ".join(filter(None, (f"outline of {size}", found.doubt, left_out)))
            ways = "--outline --lines A:B" if "left out" in left_out else "--lines A:B or --full"
            return f"[boundrun] {facts}. More: {self.command('--symbol NAME', room=room)}, {ways}\n"

        text, shown = outline_text.render(found, room, closing)
        return View("outline", text, symbols=shown)

    def lines(self, first: int, last: int) -> View:
        return self._part("lines", first, last, self._room)

    def symbol(self, name: str) -> View:
        """Every match if all fit, and otherwise a list of them."""
        matches = self._outline_with(name)[1]
        parts = [self._symbol_part(one, self._room) for one in matches[: self._room // 40]]
        text = "".join(part.text for part in parts)
        is_complete = len(parts) == len(matches) and not any(part.more for part in parts)
        if len(matches) == 1 or (is_complete and len(text.encode()) <= self._room):
            return View("symbol", text, parts[0].more, matches)

        def closing(left_out: str) -> str:
            facts = "; ".join(filter(None, (f"{len(matches)} symbols match, too long together", left_out)))
            return f"[boundrun] {facts}. Pick one: {self.command('--lines A:B')}\n"

        listed = [Symbol(one.name, one.kind, one.first, one.last, one.name, 0, one.name) for one in matches]
        text, shown = outline_text.render(Outline(listed), self._room, closing)
        return View("matches", text, symbols=shown)

    def _symbol_part(self, symbol: Symbol, room: int) -> View:
        return self._part("symbol", symbol.first, symbol.last, room, label=f"{fit(symbol.name, room // 5)}, ")

    def _part(self, kind: str, first: int, last: int, room: int, lead: str = "", label: str = "") -> View:
        lines = self._source.lines

        def note(end: int, is_cut: bool) -> tuple[str, str | None]:
            more = self.command(f"--lines {end + 1}:{last}", room=room) if end < last else None
            cut = "; it is cut, and --full has it" * is_cut
            way_on = f". More: {more}" if more else ""
            return f"[boundrun] {label}lines {first}-{end} of {len(lines)}{cut}{way_on}\n", more

        left = room - len((lead + note(last - 1, True)[0]).encode()) - 2
        taken: list[str] = []
        for index in range(first - 1, last):
            if (left := left - len(lines[index].encode())) < 0:
                break
            taken.append(lines[index])
        if is_cut := not taken:
            taken = [fit(lines[first - 1], left + len(lines[first - 1].encode()))]
        closing, more = note(first + len(taken) - 1, is_cut)
        return View(kind, lead + "".join(taken).removesuffix("\n") + "\n" + closing, more)

    def _outline(self) -> Outline:
        source = self._source
        if source.bytes > LARGEST_OUTLINED_BYTES:
            raise NoOutline(f"it is larger than {LARGEST_OUTLINED_BYTES >> 20} MB")
        found = outline(source.path, source.text)
        if not found.symbols:
            raise NoOutline("it has no classes, functions or headings")
        return found

    def _outline_with(self, name: str) -> tuple[Outline, list[Symbol]]:
        try:
            found = self._outline()
        except NoOutline as error:
            raise UsageError(f"{self._source.path} has no symbols ({error}); use --lines A:B") from None
        if matches := _matches(found, name):
            return found, matches
        names = {spelt.lower(): one.name for one in reversed(found.symbols) for spelt in (one.name, one.own_name)}
        hint = "".join(f"; did you mean {names[close]}?" for close in get_close_matches(name.lower(), names, n=1))
        raise UsageError(f"no symbol {name!r} in {self._source.path}{hint or '; --outline lists them'}")


def _matches(found: Outline, name: str) -> list[Symbol]:
    """By the whole name, else by its end, else in any case."""
    wanted = name.strip().removesuffix("()")
    spellings = {wanted, wanted.replace("::", "."), wanted.lstrip("# ")}
    exact = [one for one in found.symbols if one.name in spellings]
    for fold in (str, str.lower):
        ends = tuple(f".{fold(spelling)}" for spelling in spellings)
        if matches := exact or [one for one in found.symbols if f".{fold(one.name)}".endswith(ends)]:
            return matches
    return []
