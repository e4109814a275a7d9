"""Fits output that is itself the answer, such as a diff, a listing or search results, into the room."""

from __future__ import annotations

from boundrun.summary.analysis import Analysis
from boundrun.summary.causes import Cause
from boundrun.summary.evidence import CONTEXT, EVIDENCE
from boundrun.summary.findings import Finding
from boundrun.summary.page import Page
from boundrun.summary.text import fit

_NAME_BYTES = 120
_GLIMPSE_BYTES = 200
_START_BYTES, _END_BYTES = 1000, 600
_COUNTED = 4


def add_content(analysis: Analysis, page: Page, causes: list[Cause]) -> None:
    nested = next((handler for handler in analysis.handlers if handler.nesting), None)
    _add_sections(analysis, page, [cause.first for cause in causes if not cause.first.code])
    _add_groups(page, [cause for cause in causes if cause.first.code])
    if nested:
        depths = [match.end() if match else 0 for match in map(nested.test(nested.nesting), analysis.lines.texts)]
        _add_upper_levels(page, depths)
    elif not causes:
        lines = range(len(analysis.lines))
        page.add_each(
            lines, "start of the content", _START_BYTES, width=_START_BYTES * 3 // 4 if len(lines) < 9 else 240
        )
        page.add_each(reversed(lines), "end of the content", _END_BYTES)


def _add_sections(analysis: Analysis, page: Page, sections: list[Finding]) -> None:
    """Every section is named. Those that matter share the rest, so that a large one cannot crowd out a small one."""
    texts, evidence = analysis.lines.texts, analysis.evidence
    lesser = {one for one in sections if one.handler.test(one.rule.secondary)(texts[one.heading])}
    sections = sorted(sections, key=lambda section: section in lesser)
    named_room = sum(len(section.name) + 2 for section in sections)
    has_detail = any(len(section.indexes) > 8 for section in sections)
    limit = page.used + (page.left * 2 // 5 if has_detail and named_room < page.left else page.left * 3 // 4)
    shown = []
    for section in sections:
        if not page.add(evidence.core(section), f"{section.handler.name}: section", limit=limit):
            break
        shown.append(section)
    if shown and len(shown) < len(sections):
        _name_the_rest(page, sections[len(shown) :])
    ranks = {section: evidence.ranks(section) for section in shown}
    for rank, allowance in ((EVIDENCE, 300), (EVIDENCE, 1200), (CONTEXT, 400), (EVIDENCE, page.room)):
        for section in shown:
            if page.left > 40 and (section not in lesser or allowance == 300):
                indexes = [index for index, its_rank in ranks[section].items() if its_rank == rank]
                share = _GLIMPSE_BYTES if section in lesser else allowance
                page.add_each(indexes, f"{section.handler.name}: content", share)
        page.close_small_gaps()


def _name_the_rest(page: Page, rest: list[Finding]) -> None:
    names = ", ".join(dict.fromkeys(fit(section.name, _NAME_BYTES) for section in rest if section.name))
    page.afterword(fit(f"{len(rest)} more sections{': ' * bool(names)}{names}", max(page.left * 3 // 4, 30)))


def _add_groups(page: Page, groups: list[Cause]) -> None:
    """Such as matches by file: one line of each group with its count, then a second of each, and so on."""
    limit, shown = page.used + page.left * 3 // 5, []
    for group in groups:
        if not page.add(group.first.indexes[:1], f"{group.first.handler.name}: first of its group", 160, limit):
            break
        shown.append(group)
        if group.count > 1:
            page.note(group.first.heading, f"{group.count} in {fit(group.first.code, _NAME_BYTES)}")
    if shown and (rest := groups[len(shown) :]):
        names = ", ".join(f"{fit(group.first.code, _NAME_BYTES)} ({group.count})" for group in rest)
        page.afterword(fit(f"{len(rest)} more groups: {names}", max(page.left - 20, 30)))
    for turn in range(1, _COUNTED):
        for group in shown:
            page.add([member.heading for member in group.members[turn : turn + 1]], "more of its group", 160, limit)
    for group in shown:
        if all(member.heading in page for member in group.members):
            page.drop_note(group.first.heading)
        else:
            page.move_note(
                group.first.heading, max(one.heading for one in group.members[:_COUNTED] if one.heading in page)
            )


def _add_upper_levels(page: Page, depths: list[int]) -> None:
    """Whole levels while they fit; of the next, the first entries of each branch. A branch that is cut says its size."""
    levels: dict[int, list[int]] = {}
    for index, depth in enumerate(depths):
        levels.setdefault(depth, []).append(index)
    limit = page.used + page.left * 3 // 4
    for depth in sorted(levels):
        if page.add(levels[depth], "upper level", limit=limit):
            continue
        branches: list[list[int]] = []
        for previous, index in zip([-1, *levels[depth]], levels[depth], strict=False):
            if not branches or min(depths[previous:index]) < depth:
                branches.append([])
            branches[-1].append(index)
        for turn in range(max(map(len, branches))):
            if not all(page.add(branch[turn : turn + 1], "first of its branch", limit=limit) for branch in branches):
                break
        break
    shown = [index for index in range(len(depths)) if index in page]
    for index, following in zip(shown, [*shown[1:], len(depths)], strict=True):
        if following - index > _COUNTED:
            page.note(index, f"{following - index - 1} entries")
