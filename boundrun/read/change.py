"""A file as its change since it was last read."""

from collections.abc import Iterator, Sequence

from boundrun.base.text import MOST_VIEW_BYTES

_MOST_CONTEXT_LINES = 3
_CONTEXT_BYTES = 160  # on each side of a change, so that long lines around it do not swell the diff
_MOST_STEPS = 1_500_000  # of the search for edits: enough for about 1,500 lines added and removed
_NO_NEWLINE = "\n\\ No newline at end of file\n"

Edit = tuple[int, int, int, int]  # old[a:b] became new[c:d]


def lines_of(text: str) -> list[str]:
    """With their ends. Only LF ends a line, as for grep and sed."""
    *ended, last = text.split("\n")
    return [line + "\n" for line in ended] + [last] * bool(last)


def since_last_read(old: str, new: str, way_to_whole: str, room: int = MOST_VIEW_BYTES) -> str | None:
    """One line, or a diff. None if the diff would not fit the room, or be more than half of the file."""
    if old == new:
        return f"[boundrun] unchanged since your last read. {way_to_whole}\n"
    note = f"[boundrun] the diff since your last read. {way_to_whole}\n"
    hunks = diff(old, new, min(room, _size([new]) // 2) - _size([note]))
    return hunks and note + hunks


def diff(old_text: str, new_text: str, room: int) -> str | None:
    """The hunks of a unified diff, or None if they take more bytes than the room."""
    old, new = lines_of(old_text), lines_of(new_text)
    if (edits := _edits(old, new)) is None:
        return None
    text = "".join(_hunk(old, new, group) for group in _grouped(old, edits))
    return text if _size([text]) <= room else None


def _edits(old: list[str], new: list[str]) -> list[Edit] | None:
    """The fewest, by Myers's greedy search, or None if that takes too long.

    difflib cannot be stopped, and takes minutes for a file whose lines repeat.
    """
    # For each count of edits: how far into `old` it gets on each diagonal, which is that place less the one in `new`.
    rounds, steps = [{1: 0}], 0
    while steps < _MOST_STEPS:
        count, reached = len(rounds) - 1, {}
        for diagonal in range(-count, count + 1, 2):
            at = start = _step_onto(diagonal, rounds[-1])[1]
            while at < len(old) and at - diagonal < len(new) and old[at] == new[at - diagonal]:
                at += 1
            if at >= len(old) and at - diagonal >= len(new):
                return _way_back(rounds[1:], diagonal)
            reached[diagonal] = at
            steps += 1 + at - start
        rounds.append(reached)
    return None


def _step_onto(diagonal: int, reached: dict[int, int]) -> tuple[int, int]:
    """The better of adding a line and removing one: the diagonal that it comes from, and its place in `old` after."""
    by_adding, by_removing = reached.get(diagonal + 1, -1), reached.get(diagonal - 1, -1) + 1
    return (diagonal + 1, by_adding) if by_adding >= by_removing else (diagonal - 1, by_removing)


def _way_back(rounds: list[dict[int, int]], diagonal: int) -> list[Edit]:
    edits: list[Edit] = []
    for reached in reversed(rounds):
        earlier, after = _step_onto(diagonal, reached)
        old_end, new_end = after, after - diagonal
        if edits and edits[-1][0::2] == (old_end, new_end):
            old_end, new_end = edits.pop()[1::2]
        edits.append((reached[earlier], old_end, reached[earlier] - earlier, new_end))
        diagonal = earlier
    return edits[::-1]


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
