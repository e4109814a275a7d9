"""Puts each distinct credential on the page once, and counts those that do not fit."""

from __future__ import annotations

from boundrun.base import credentials
from boundrun.summary.lines import Lines
from boundrun.summary.page import Page


def credential_lines(lines: Lines) -> list[range]:
    """For each distinct credential, the lines on which it first stands."""
    text = "\n".join(lines.originals)
    found: dict[str, range] = {}
    index = done = 0
    for start, end in credentials.spans(text):
        index, done = index + text.count("\n", done, start), start
        more = text.count("\n", start, end)
        found.setdefault(text[start:end], range(index, min(index + 1 + more + bool(more), len(lines))))
    return list(found.values())


def add_credentials(page: Page, found: list[range], allowance: int) -> None:
    """All of them first, and then the words around each."""
    limit = page.used + allowance
    for width in (0, 160):
        for span in found[:300]:
            page.add(span, "credential", width, limit)


def left_out(page: Page, lines: Lines, found: list[range], uncounted: int, room: int) -> str:
    """The note on the credentials that are not on the page, within `room` bytes."""
    missing = [lines.numbers[span.start] for span in found if not all(index in page for index in span)]
    if not missing:
        return ""
    count = len(missing) + uncounted
    lead = f"{count} more credential{'s' * (count > 1)}, line{'s' * (count > 1)} "
    runs: list[list[int]] = []
    for number in missing:
        if runs and number <= runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    # Those that there is no room to list one by one become a last, wider range.
    for listed in range(min(len(runs), 40), 0, -1):
        shown = [*runs[: listed - 1], [runs[listed - 1][0], runs[-1][1]]]
        note = lead + ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in shown)
        if len(note) <= room:
            return note
    return ""
