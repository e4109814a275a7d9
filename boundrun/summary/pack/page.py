"""The summary as it fills. It refuses whatever would break the bound, gap marks and notes included."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from boundrun.base.text import CUT, marked
from boundrun.summary.clip import clipped
from boundrun.summary.find.lines import Lines
from boundrun.summary.plain import Body
from boundrun.summary.rank.pieces import Note

_DRAWN_RULE = re.compile(r"([─━═⎯])\1{11,}")  # three bytes a character
_OURS = "[boundrun] "
_WORTH_NO_GAP = 12  # bytes by which hidden lines may be longer than their mark, and still be shown in its place


class _Standing:
    """Of a note: how many it counts, the names that have room by their lines, and its words."""

    def __init__(self, note: Note, count: int, names: dict[int, str]) -> None:
        self.count, self.names = count, names
        self.text = note.words(count, list(names.values())) if count else ""


class Page:
    def __init__(self, lines: Lines, room: int, unwanted: set[int]) -> None:
        self._lines, self.room, self._unwanted = lines, room, unwanted
        self._order: list[int] = []
        self._texts: dict[int, str] = {}
        self._notes: dict[Note, _Standing] = {}
        self.used = _mark_size(1, lines.total)

    def __contains__(self, index: int) -> bool:
        return index in self._texts

    def add(self, indexes: Iterable[int], width: int, note: Note | None = None) -> bool:
        """All of the lines and the note, or nothing."""
        used, notes = self.used, dict(self._notes)
        before: dict[int, str | None] = {}
        if note and note not in notes:
            self._set(note, sum(count for index, count in note.members.items() if index not in self._texts), {})
        for index in indexes:
            text, old = self._text(index, width), self._texts.get(index)
            if index not in self._unwanted and (old is None or len(old) < len(text)):
                before.setdefault(index, old)
                self._put(index, text)
        if self.used <= max(self.room, used):
            return True
        for index, old in before.items():
            if old is None:
                self._order.remove(index)
                del self._texts[index]
            else:
                self._texts[index] = old
        self.used, self._notes = used, notes
        return False

    def name(self, note: Note, index: int, name: str) -> bool:
        """In a note that is on the page, for a line that is not."""
        if note not in self._notes or index in self._texts:
            return note in self._notes
        old = self._notes[note]
        self._set(note, old.count, old.names | {index: name})
        if self.used > self.room:
            self._set(note, old.count, old.names)
        return index in self._notes[note].names

    def close_small_gaps(self, width: int) -> None:
        """A mark is no use if it is as long as what it hides."""
        for before, after in list(pairwise([-1, *self._order, len(self._lines)])):
            first, last, hidden = self._number(before) + 1, self._number(after) - 1, range(before + 1, after)
            most = _mark_size(first, last) + _WORTH_NO_GAP
            if (
                0 < len(hidden) == last - first + 1 <= most
                and sum(_size(self._text(at, width)) for at in hidden) <= most
            ):
                self.add(hidden, width)

    def render(self) -> Body:
        after: dict[int, list[str]] = {}
        for note, standing in self._notes.items():
            anchor = max((index for index in note.after if index in self._texts), default=len(self._lines))
            after.setdefault(anchor, []).extend(filter(None, [standing.text]))
        printed, gaps, done, notes = [], [], 0, list[str]()
        for index in [*self._order, len(self._lines)]:
            number = self._number(index)
            printed += [_OURS + note for note in notes[number > done + 1 :]]
            if number > done + 1:
                gaps.append((number - done, f"{done + 1}-{number - 1}"))
                printed.append(f"[... {', '.join([gaps[-1][1], *notes[:1]])}]")
            printed += [self._texts[index]] if index in self._texts else []
            done, notes = number, after.get(index, [])
        text = "".join(f"{line}\n" for line in printed + [_OURS + note for note in notes])
        body = Body(text if self.used <= self.room else "", len(self._order), self._lines.total, whole=False)
        body.chosen, body.widest_gap = frozenset(self._order), max(gaps, default=(0, ""))[1]
        return body

    def _text(self, index: int, width: int) -> str:
        text = clipped(self._lines.full(index), width)
        if not text.isascii():
            text = _DRAWN_RULE.sub(rf"\1\1\1{CUT}", text)
        return marked((self._lines.labels.get(index, "") + text).rstrip())

    def _number(self, index: int) -> int:
        lines = self._lines
        return 0 if index < 0 else lines.numbers[index] if index < len(lines) else lines.total + 1

    def _set(self, note: Note, count: int, names: dict[int, str]) -> None:
        old, new = self._notes.get(note), _Standing(note, count, names)
        self.used += _note_size(new.text) - _note_size(old.text if old else "")
        self._notes[note] = new

    def _put(self, index: int, text: str) -> None:
        if index in self._texts:
            self.used -= _size(self._texts[index])
        else:
            at, number = bisect_left(self._order, index), self._number(index)
            first = self._number(self._order[at - 1] if at else -1) + 1
            last = self._number(self._order[at] if at < len(self._order) else len(self._lines)) - 1
            self.used += _mark_size(first, number - 1) + _mark_size(number + 1, last) - _mark_size(first, last)
            self._order.insert(at, index)
            for note, standing in [pair for pair in self._notes.items() if index in pair[0].members]:
                names = {other: name for other, name in standing.names.items() if other != index}
                self._set(note, standing.count - note.members[index], names)
        self._texts[index] = text
        self.used += _size(text)


def _size(text: str) -> int:
    """Of one printed line."""
    return (len(text) if text.isascii() else len(text.encode())) + 1


def _note_size(text: str) -> int:
    return _size(_OURS + text) if text else 0


def _mark_size(first: int, last: int) -> int:
    return len(f"[... {first}-{last}]\n") if first <= last else 0
