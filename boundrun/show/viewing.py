"""Lines of a stored log as `show` prints them: cleaned, searched, and within its bound."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator

from boundrun.base import jsontext
from boundrun.base.clean import clean_lines
from boundrun.base.errors import UsageError
from boundrun.base.text import CUT, fit, marked
from boundrun.summary.scan.pieces import pieces

ROOM_FOR_NOTES = 300
_LONGEST_PATTERN = 500
_SEARCH_TIMEOUT_S = 2.0
_MATCH_WIDTH = 600


class Row:
    def __init__(self, number: int, text: str, sign: str = "") -> None:
        self.number, self.text = number, text
        self.sign = sign  # in a search, ":" for a match and "-" for its context
        self.cut = False

    def printed(self) -> str:
        return f"{self.number}{self.sign}{self.text}" if self.sign else marked(self.text)

    def as_dict(self) -> dict[str, object]:
        return {"number": self.number, "text": self.text, **({"match": self.sign == ":"} if self.sign else {})}


class Search:
    def __init__(self, pattern: str, ignore_case: bool, context: int, option: str = "--grep") -> None:
        from boundrun.base.patterns import compiled

        if len(pattern.encode(errors="replace")) > _LONGEST_PATTERN:
            raise UsageError(f"{option}: the pattern is longer than {_LONGEST_PATTERN} bytes")
        self._pattern = compiled(f"(?m{'i' * ignore_case})", pattern, option)
        self._option = option
        self._context = min(context, 10_000)
        self._before: deque[Row] = deque(maxlen=self._context)
        self._owed = 0

    def select(self, lines: list[str], first: int) -> Iterator[Row]:
        done = 0
        for index, column in self._matches(lines):
            yield from self._between(lines, first, done, index)
            yield from self._before
            self._before.clear()
            yield _around(Row(first + index, lines[index], ":"), column)
            done, self._owed = index + 1, self._context
        yield from self._between(lines, first, done, len(lines))

    def _between(self, lines: list[str], first: int, start: int, stop: int) -> Iterator[Row]:
        """The context that the last match is owed; what the next may want is held back."""
        owed = min(stop, start + self._owed)
        self._owed -= owed - start
        yield from (_around(Row(first + index, lines[index], "-"), 0) for index in range(start, owed))
        held = range(max(owed, stop - self._context), stop)
        self._before.extend(_around(Row(first + index, lines[index], "-"), 0) for index in held)

    def _matches(self, lines: list[str]) -> Iterator[tuple[int, int]]:
        """One search over all lines finds a candidate; its own line then has to match, as in grep."""
        text, at, index = "\n".join(lines), 0, 0
        try:
            while at <= len(text) and (found := self._pattern.search(text, at, timeout=_SEARCH_TIMEOUT_S)):
                index += text.count("\n", at, found.start())
                if match := self._pattern.search(lines[index], timeout=_SEARCH_TIMEOUT_S):
                    yield index, match.start()
                at, index = text.rfind("\n", 0, found.start()) + len(lines[index]) + 2, index + 1
        except TimeoutError:
            raise UsageError(f"{self._option}: the pattern takes too long on this log; make it simpler") from None


def _around(row: Row, column: int) -> Row:
    if len(row.text) > _MATCH_WIDTH:
        start = max(0, column - _MATCH_WIDTH // 3)
        row.text, row.cut = CUT * bool(start) + fit(row.text[start : start + 8 * _MATCH_WIDTH], _MATCH_WIDTH), True
    return row


def rows(chunks: Iterable[bytes], first: int, redact: bool, search: Search | None, before: bytes) -> Iterator[Row]:
    """`before` is what precedes the chunks in the log, since they may begin inside a private key."""
    for piece in pieces(chunks, redact, before):
        lines = clean_lines(piece[:-1])
        yield from search.select(lines, first) if search else map(Row, range(first, first + len(lines)), lines)
        first += len(lines)


def within_bound(rows: Iterable[Row], as_json: bool, bound: int) -> tuple[list[Row], int | None]:
    """The rows that fit, and the line at which to go on if some did not."""
    room = bound - ROOM_FOR_NOTES
    taken: list[Row] = []
    for row in rows:
        if not taken and _size(row, as_json) > room:
            row.text, row.cut = fit(row.text, room // 7 if as_json else room - 40), True
        room -= _size(row, as_json)
        if room < 0:
            return taken, row.number
        taken.append(row)
    return taken, None


def _size(row: Row, as_json: bool) -> int:
    return len(jsontext.dumps(row.as_dict())) + 2 if as_json else len(row.printed().encode()) + 1
