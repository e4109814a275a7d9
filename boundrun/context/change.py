"""A file as its change since it was last read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from boundrun.viewing import MOST_BYTES

_MOST_CONTEXT_LINES = 3
_CONTEXT_BYTES = 160  # on each side of a change, so that long lines around it do not swell the diff
_NO_NEWLINE = "\n\\ No newline at end of file\n"

Edit = tuple[int, int, int, int]  # old[a:b] became new[c:d]


def lines_of(text: str) -> list[str]:
    """With their ends. Only LF ends a line, as for grep and sed."""
    *ended, last = text.split("\n")
    return [line + "\n" for line in ended] + [last] * bool(last)


def since_last_read(old: str, new: str, way_to_whole: str, room: int = MOST_BYTES) -> str | None:
    """One line, or a diff. None if the diff would not fit the room, or be more than half of the file."""
    if old == new:
        return f"[boundrun] unchanged since your last read. {way_to_whole}\n"
    note = f"[boundrun] the diff since your last read. {way_to_whole}\n"
    hunks = diff(old, new, min(room, _size([new]) // 2) - _size([note]))
    return hunks and note + hunks


def diff(old_text: str, new_text: str, room: int) -> str | None:
    """The hunks of a unified diff, or None if they take more bytes than the room."""
    old, new = lines_of(old_text), lines_of(new_text)
    surplus = Counter(old)
    surplus.subtract(new)
    if sum(len(line) * abs(count) for line, count in surplus.items()) > room:  # known without the costly matching
        return None
    text = "".join(_hunk(old, new, edits) for edits in _grouped(old, _edits(old, new)))
    return text if _size([text]) <= room else None


def _edits(old: list[str], new: list[str]) -> list[Edit]:
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
    return [(start + a, start + b, start + c, start + d) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def _shared(one: list[str], other: list[str]) -> int:
    differing = (index for index, (left, right) in enumerate(zip(one, other, strict=False)) if left != right)
    return next(differing, min(len(one), len(other)))


def _grouped(old: list[str], edits: list[Edit]) -> Iterator[list[Edit]]:
    """Edits whose contexts touch share a hunk."""
    group: list[Edit] = []
    for edit in edits:
        if group and edit[0] - group[-1][1] > _context(old, group[-1][1]) + _context(old, edit[0]):
            yield group
            group = []
        group.append(edit)
    yield from [group] * bool(group)


def _context(old: list[str], at: int) -> int:
    """How many lines may be shown on either side of this place."""
    for count in range(_MOST_CONTEXT_LINES, 0, -1):
        if max(_size(old[max(0, at - count) : at]), _size(old[at : at + count])) <= _CONTEXT_BYTES:
            return count
    return 0


def _hunk(old: list[str], new: list[str], edits: list[Edit]) -> str:
    start, end = edits[0][0], edits[-1][1]
    context = min(_context(old, start), _context(old, end))  # `patch` wants as many lines before as after
    before, after = min(context, start), min(context, len(old) - end)
    rows, done = [], start - before
    for a, b, c, d in edits:
        rows += [*_signed(" ", old[done:a]), *_signed("-", old[a:b]), *_signed("+", new[c:d])]
        done = b
    rows += _signed(" ", old[end : end + after])
    ranges = _range(start - before, end + after), _range(edits[0][2] - before, edits[-1][3] + after)
    return "@@ -{} +{} @@\n".format(*ranges) + "".join(rows)


def _signed(sign: str, lines: list[str]) -> list[str]:
    return [sign + line + _NO_NEWLINE * (not line.endswith("\n")) for line in lines]


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _size(lines: Sequence[str]) -> int:
    return sum(len(line.encode(errors="replace")) for line in lines)
