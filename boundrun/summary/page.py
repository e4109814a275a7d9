"""The summary as it fills. It refuses whatever would break the bound, gap markers included."""

from __future__ import annotations

import itertools
import re
from bisect import bisect_left

from boundrun.base.text import CUT, marked
from boundrun.summary.clip import clipped
from boundrun.summary.lines import Lines
from boundrun.summary.plain import Body

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

WIDTH = 240
_DRAWN_RULE = re.compile(r"([─━═⎯])\1{11,}")  # three bytes a character
_OURS = "[boundrun] "


def size_of(text: str) -> int:
    """Of one printed line."""
    return (len(text) if text.isascii() else len(text.encode())) + 1


class Page:
    def __init__(self, lines: Lines, room: int) -> None:
        self._lines, self.room = lines, room
        self._order: list[int] = []
        self._texts: dict[int, str] = {}
        self._notes: dict[int, str] = {}
        self._afterwords: list[str] = []
        self.reasons: dict[int, str] = {}  # why each line is here, for `handlers explain`
        self.used = _marker_size(1, lines.total)

    def __contains__(self, index: int) -> bool:
        return index in self._texts

    @property
    def left(self) -> int:
        return self.room - self.used

    def add(self, indexes: Iterable[int], reason: str, width: int = WIDTH, limit: int | None = None) -> bool:
        """All of the lines or none. `limit` is a size for the whole page, below the bound."""
        ceiling = self.room if limit is None else min(limit, self.room)
        used = self.used
        before: dict[int, str | None] = {}
        for index in indexes:
            text, old = self._text(index, width), self._texts.get(index)
            if old is None or len(old) < len(text):
                before.setdefault(index, old)
                self._put(index, text)
            if self.used > max(ceiling, used) + 32:  # a later line cannot win back more than a marker
                break
        if self.used > max(ceiling, used):
            for index, old in before.items():
                if old is None:
                    self._order.remove(index)
                    del self._texts[index]
                else:
                    self._texts[index] = old
            self.used = used
            return False
        for index in before:
            self.reasons.setdefault(index, reason)
        return True

    def add_each(self, indexes: Iterable[int], reason: str, allowance: int, width: int = WIDTH) -> None:
        """Lines in this order, until they have taken the allowance."""
        limit, refused = self.used + allowance, 0
        for index in indexes:
            refused += not self.add([index], reason, width, limit)
            if refused > 3:
                return

    def widen(self, width: int) -> None:
        """Show more of the lines that were clipped, the last ones first."""
        for index in reversed(self._order):
            if len(self._lines.full(index)) > WIDTH:
                self.add([index], "", width)

    def note(self, index: int, text: str) -> bool:
        """Our words after a shown line, in place of any earlier ones there."""
        old = self._notes.get(index)
        used = self.used + size_of(_OURS + text) - (size_of(_OURS + old) if old else 0)
        if used > self.room:
            return False
        self.used, self._notes[index] = used, text
        return True

    def drop_note(self, index: int) -> None:
        if index in self._notes:
            self.used -= size_of(_OURS + self._notes.pop(index))

    def move_note(self, index: int, later: int) -> None:
        if index in self._notes and later not in self._notes:
            self._notes[later] = self._notes.pop(index)

    def afterword(self, text: str) -> bool:
        """Our words after all of the command's."""
        if size_of(_OURS + text) > self.left:
            return False
        self.used += size_of(_OURS + text)
        self._afterwords.append(_OURS + text)
        return True

    def render(self) -> Body:
        lines, printed = self._lines, []
        done, note = 0, None
        for index in [*self._order, len(lines)]:
            number = self._number(index)
            if number > done + 1:
                printed.append(f"[... {done + 1}-{number - 1}{f', {note}' if note else ''}]")
            elif note:
                printed.append(_OURS + note)
            if index < len(lines):
                printed.append(self._texts[index])
            done, note = number, self._notes.get(index)
        text = "".join(f"{line}\n" for line in printed + self._afterwords)
        body = Body(text if self.used <= self.room else "", len(self._order), lines.total, whole=False)
        body.reasons = {index: self.reasons.get(index, "") for index in self._order}
        return body

    def _text(self, index: int, width: int) -> str:
        text = clipped(self._lines.full(index), width)
        if not text.isascii():
            text = _DRAWN_RULE.sub(rf"\1\1\1{CUT}", text)
        return marked((self._lines.labels.get(index, "") + text).rstrip())

    def _number(self, index: int) -> int:
        return self._lines.numbers[index] if index < len(self._lines) else self._lines.total + 1

    def _put(self, index: int, text: str) -> None:
        if index in self._texts:
            self.used -= size_of(self._texts[index])
        else:
            at, number = bisect_left(self._order, index), self._number(index)
            first = self._number(self._order[at - 1]) + 1 if at else 1
            last = self._number(self._order[at] if at < len(self._order) else len(self._lines)) - 1
            self.used += _marker_size(first, number - 1) + _marker_size(number + 1, last) - _marker_size(first, last)
            self._order.insert(at, index)
        self._texts[index] = text
        self.used += size_of(text)

    def close_small_gaps(self) -> None:
        """A marker is no use if it is as long as what it hides."""
        edges = [-1, *self._order, len(self._lines)]
        for before, after in itertools.pairwise(edges):
            first, last = (self._number(before) if before >= 0 else 0) + 1, self._number(after) - 1
            hidden = range(before + 1, after)
            if 0 < len(hidden) == last - first + 1 <= 3:
                size = sum(size_of(self._text(index, WIDTH)) for index in hidden)
                if size <= _marker_size(first, last) + (24 if first == last else 8):
                    self.add(hidden, "shorter than a gap's marker")


def _marker_size(first: int, last: int) -> int:
    return len(f"[... {first}-{last}]\n") if first <= last else 0
