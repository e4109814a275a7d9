"""Puts causes on the page: one member in full, a note on the others, and evidence by rank."""

from __future__ import annotations

from boundrun.summary.analysis import Analysis
from boundrun.summary.causes import Cause
from boundrun.summary.findings import Finding
from boundrun.summary.page import WIDTH, Page
from boundrun.summary.siblings import sibling_note

_HEADLINE_WIDTH = 500
_MOST_REFUSALS = 20


class CauseLayout:
    def __init__(self, analysis: Analysis, page: Page) -> None:
        self._analysis, self._page = analysis, page
        self.shown: dict[Cause, list[Finding]] = {}
        self._ranks: dict[Finding, dict[int, int]] = {}
        self._notes: dict[Cause, tuple[int, int]] = {}  # the line that each note follows, and its room for names

    def add_headlines(self, causes: list[Cause], limit: int) -> None:
        refused = 0
        for cause in causes:
            if cause not in self.shown and refused < _MOST_REFUSALS:
                if self.add_member(cause, cause.first, limit):
                    self.note(cause, 0)
                else:
                    refused += 1

    def add_member(self, cause: Cause, member: Finding, limit: int) -> bool:
        page, core = self._page, self._analysis.evidence.core(member)
        crowded = len(self._analysis.causes) * 200 > page.room or page.room < 3000
        options = [(core, _HEADLINE_WIDTH if member.severity == "error" and not crowded else WIDTH), (core, 120)]
        if not self.shown:  # the first cause, in whatever form still fits
            options += [(member.headlines[-1:] or [member.heading], width) for width in (200, 100, 40)]
        reason = f"{member.handler.name}: {member.severity}"
        if not any(page.add(indexes, reason, width, limit) for indexes, width in options):
            return False
        self.shown.setdefault(cause, []).append(member)
        return True

    def add_detail(self, causes: list[Cause], rank: int, allowance: int, limit: int) -> None:
        """Up to `allowance` for each member that is shown, until the page has reached `limit`."""
        page = self._page
        for cause in causes:
            for member in self.shown.get(cause, ()):
                if page.used < min(limit, page.room - 20):
                    self.add_ranked(member, rank, min(allowance, limit - page.used))
        page.close_small_gaps()

    def add_ranked(self, member: Finding, rank: int, allowance: int) -> None:
        if member not in self._ranks:
            self._ranks[member] = self._analysis.evidence.ranks(member)
        indexes = [index for index, its_rank in self._ranks[member].items() if its_rank == rank]
        self._page.add_each(indexes, f"{member.handler.name}: detail", allowance)

    def hidden(self, cause: Cause) -> list[Finding]:
        return [member for member in cause.members if member.heading not in self._page and member is not cause.first]

    def note(self, cause: Cause, room_for_names: int) -> None:
        page, texts, hidden = self._page, self._analysis.lines.texts, self.hidden(cause)
        count = cause.count - (len(cause.members) - len(hidden))
        anchor = self._notes[cause][0] if cause in self._notes else self._lines_of(cause)[0]
        self._notes[cause] = (anchor, room_for_names)
        if not count:
            page.drop_note(anchor)
        elif not page.note(anchor, sibling_note(cause, hidden, count, texts, room_for_names)):
            page.note(anchor, sibling_note(cause, hidden, count, texts, 0))

    def settle_notes(self) -> None:
        """Count again, now that the page is final, and put each note at the end of what it speaks of."""
        for cause, (anchor, room_for_names) in list(self._notes.items()):
            self.note(cause, room_for_names)
            self._page.move_note(anchor, self._lines_of(cause)[-1])

    def _lines_of(self, cause: Cause) -> list[int]:
        return [index for index in cause.first.indexes if index in self._page]
