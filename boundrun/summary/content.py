"""Fits output that is itself the answer, such as a diff, a listing or search results, into the room."""

from __future__ import annotations

import re
from itertools import takewhile

from boundrun.base.text import fit
from boundrun.summary.analysis import Analysis
from boundrun.summary.causes import Cause
from boundrun.summary.evidence import CONTEXT, EVIDENCE
from boundrun.summary.findings import Finding
from boundrun.summary.lines import Lines
from boundrun.summary.page import WIDTH, Page
from boundrun.summary.shapes import Shapes

# Content that does not fit stops at this size, at the default budget. Only a diff takes all the room.
_ENOUGH, _USUAL_ROOM = 4400, 8000
_LEAST = 1200
_NAME_BYTES = 120
_GLIMPSE_BYTES = 200
_MATCH_WIDTH = 160
_COUNTED = 4
_MOST_KINDS = 48
_FEW_UNUSUAL = 12
_NUMBERS = re.compile(r"\b[0-9a-f]{8,}\b|\d+")
_PATH = re.compile(r"[^\s/]*/\S*$")


def add_content(analysis: Analysis, page: Page, causes: list[Cause]) -> None:
    lines = analysis.lines
    if not analysis.is_content and any(one.handler.kind in ("test", "crash") for one in analysis.failures):
        # What a failing run covered says nothing of why it failed.
        causes = [
            one for one in causes if one.first.handler.kind == "content" or not _is_secondary(one.first, lines.texts)
        ]
        if not causes:
            return
    enough = int(_ENOUGH * max(1.0, page.room / _USUAL_ROOM))
    limit = min(page.room, max(enough, page.used + _LEAST))
    groups = [cause for cause in causes if cause.first.code]
    sections = [cause.first for cause in causes if not cause.first.code]
    # Single lines with no name are no sections, but a listing.
    if any(section.name or len(section.indexes) > 1 for section in sections) or (sections and not analysis.is_content):
        _add_sections(analysis, page, sections, limit)
    elif not groups:
        if depths := _depths(analysis):
            _add_tree(lines, page, depths, limit)
        else:
            _add_listing(lines, page, limit, may_be_text=not sections)
    if groups:
        _add_groups(lines, page, groups, limit)


def _is_secondary(finding: Finding, texts: list[str]) -> bool:
    secondary = finding.handler.test(finding.rule.secondary)
    return any(secondary(texts[index]) for index in (finding.heading, finding.under) if index is not None)


def _add_sections(analysis: Analysis, page: Page, sections: list[Finding], limit: int) -> None:
    """Every section is named. Those that matter share the rest, so that a large one cannot crowd out a small one."""
    texts, evidence = analysis.lines.texts, analysis.evidence
    is_diff = any(section.rule.secondary and section.handler.kind == "content" for section in sections)
    limit = page.room if is_diff else limit
    lesser = {section for section in sections if is_diff and _is_secondary(section, texts)}
    sections = sorted(sections, key=lambda section: section in lesser)
    room, unnamed = limit - page.used, sum(len(section.name) + 2 for section in sections)
    names_fit = unnamed < room * 9 // 10
    has_detail = any(len(section.indexes) > 8 for section in sections)
    headings_end = page.used + (room * 2 // 5 if has_detail and names_fit else room * 3 // 4)
    shown: list[Finding] = []
    for section in sections:
        unnamed -= len(section.name) + 2
        end = min(headings_end, limit - unnamed - 40) if is_diff and names_fit and unnamed else headings_end
        if not page.add(evidence.core(section), f"{section.handler.name}: section", limit=end if shown else limit):
            break
        shown.append(section)
    if shown and (rest := sections[len(shown) :]):
        names = [section.name for section in rest]
        _name_the_rest(page, f"{len(rest)} more sections", names, page.left if is_diff else (limit - page.used) // 2)
    ranks = {section: evidence.ranks(section) for section in shown}
    for rank, allowance in ((EVIDENCE, 300), (EVIDENCE, 1200), (CONTEXT, 400), (EVIDENCE, page.room)):
        for section in shown:
            if limit - page.used > 40 and (section not in lesser or allowance == 300):
                indexes = [index for index, its_rank in ranks[section].items() if its_rank == rank]
                if not is_diff:  # a table may end in its sum
                    indexes = indexes[:2] + indexes[-2:] + indexes
                share = min(_GLIMPSE_BYTES if section in lesser else allowance, limit - page.used)
                page.add_each(indexes, f"{section.handler.name}: content", share)
        page.close_small_gaps()


def _name_the_rest(page: Page, lead: str, names: list[str], room: int) -> None:
    listed = ", ".join(dict.fromkeys(fit(name, _NAME_BYTES) for name in names if name))
    page.afterword(fit(f"{lead}: {listed}" if listed else lead, max(min(room, page.left - 16), 30)))


def _add_groups(lines: Lines, page: Page, groups: list[Cause], limit: int) -> None:
    """Matches by file: every file with its count, one line of as many as fit, then a second of each, and so on."""
    lesser = {group for group in groups if _is_secondary(group.first, lines.texts)}
    groups = sorted(groups, key=lambda group: group in lesser)
    more = "" if lines.complete else "+"
    folder = _common_folder([group.first.code for group in groups])
    names = [f"{group.first.code.removeprefix(folder)} ({group.count}{more})" for group in groups]
    unnamed = sum(len(name) + 2 for name in names) + 40
    least = page.used + (limit - page.used) // 3
    shown: list[Cause] = []
    for group, name in zip(groups, names, strict=True):
        first, unnamed = group.first, unnamed - len(name) - 2
        indexes = [index for index in (first.under, first.heading) if index is not None]
        end = max(least, limit - unnamed) if shown else page.room
        if not page.add(indexes, f"{first.handler.name}: first of its group", _MATCH_WIDTH, end):
            break
        shown.append(group)
        if group.count > 1:
            page.note(first.heading, f"{group.count}{more} matches in this file")
    if rest := names[len(shown) :]:
        _name_the_rest(page, f"{len(rest)} more files" + f" in {folder}" * bool(folder), rest, page.left)
    growing = [group for group in shown if group not in lesser or len(lesser) == len(groups)]
    for turn in range(1, max((len(group.members) for group in growing), default=0)):
        growing = [
            group
            for group in growing
            if turn < len(group.members)
            and page.add([group.members[turn].heading], "more of its group", _MATCH_WIDTH, limit)
        ]
    for group in shown:
        present = [member.heading for member in group.members if member.heading in page]
        if len(present) == group.count and lines.complete:
            page.drop_note(group.first.heading)
        else:
            page.move_note(group.first.heading, present[-1])


def _depths(analysis: Analysis) -> list[int]:
    """Of each line, if most of the output is a tree."""
    for handler in analysis.handlers:
        if handler.nesting:
            depths = [match.end() if match else 0 for match in map(handler.test(handler.nesting), analysis.lines.texts)]
            if depths.count(0) * 3 < len(depths):
                return depths
    return []


def _add_tree(lines: Lines, page: Page, depths: list[int], limit: int) -> None:
    """Whole levels while they fit; of the next, the first entries of each branch. A cut branch says its size."""
    limit -= (limit - page.used) // 6  # for the counts
    levels: dict[int, list[int]] = {}
    for index, depth in enumerate(depths):
        if lines.texts[index].strip(" {}[],"):
            levels.setdefault(depth, []).append(index)
    for depth in sorted(levels):
        if not page.add(levels[depth], "upper level", limit=limit):
            unusual = [kind[0] for kind in _by_wording(lines, range(len(lines))) if len(kind) == 1]
            if len(unusual) <= 2 * _FEW_UNUSUAL:
                _add_in_context(
                    page, [index for index in unusual if index not in page], depths, (limit - page.used) // 2
                )
            _add_branches(lines, page, levels[depth], depths, limit)
            break
    page.close_small_gaps()
    shown = [index for index in range(len(depths)) if index in page]
    numbers = [*(lines.numbers[index] for index in shown), lines.total + 1]
    for index, number, following in zip(shown, numbers, numbers[1:], strict=False):
        # In a document of brackets, lines are no entries, and the gap's marker counts those.
        if following - number > _COUNTED and lines.texts[index].lstrip()[:1] not in '"{}[]':
            page.note(index, f"{following - number - 1} entries")


def _add_in_context(page: Page, unusual: list[int], depths: list[int], allowance: int) -> None:
    """Each line, and then the first lines of the branch that it is in, which say whose it is."""
    limit = page.used + allowance
    page.add_each(unusual, "unusual entry", allowance)
    for index in unusual:
        parent = next((at for at in range(index, max(index - 30, -1), -1) if depths[at] < depths[index]), index)
        page.add(range(parent, min(parent + 3, index)), "above an unusual entry", limit=limit)


def _add_branches(lines: Lines, page: Page, level: list[int], depths: list[int], limit: int) -> None:
    branches: list[list[int]] = []
    for previous, index in zip([-1, *level], level, strict=False):
        if not branches or min(depths[previous:index]) < depths[index]:
            branches.append([])
        branches[-1].append(index)
    if len(branches) > _FEW_UNUSUAL and len(_by_wording(lines, [branch[0] for branch in branches])) <= _COUNTED:
        # Records of one form: a few in full say more than the first line of each.
        for branch in branches[:3] + branches[-1:]:
            page.add_each(range(max(branch[0] - 1, 0), branch[-1] + 1), "one of many records", (limit - page.used) // 2)
        return
    # Entries that differ only in a number wait until the others have had their turn.
    queues = [[kind[0] for kind in _by_wording(lines, branch)] + branch[-1:] + branch[1:3] for branch in branches]
    for turn in range(max(map(len, queues))):
        if not all(page.add(queue[turn : turn + 1], "first of its branch", limit=limit) for queue in queues):
            break


def _add_listing(lines: Lines, page: Page, limit: int, may_be_text: bool) -> None:
    """Where most lines are alike: one of each kind with its count, the start and the end. Else mostly the start."""
    room, everything = limit - page.used, range(len(lines))
    filled = [index for index in everything if lines.texts[index]]
    if len(filled) <= _FEW_UNUSUAL:
        for index in filled:
            share = room * 3 // 4 // len(filled)
            any(page.add([index], "content", width) for width in (max(share, WIDTH), share // 2, share // 4))
        return
    kinds = _by_folder(lines, filled) or _by_likeness(lines, filled)
    page.add_each(filled[:2] + filled[-1:], "start and end of the content", room // 5)
    notes = _add_kinds(lines, page, kinds, page.used + (limit - page.used) * 4 // 5)
    page.add_each(reversed(everything), "end of the content", (limit - page.used) // (5 if kinds else 8))
    # A text is read from its start, and may have all the room. More of a listing is only more of the same.
    is_text = may_be_text and not kinds and sum(" " in lines.texts[index] for index in filled) * 2 > len(filled)
    allowance = page.left if is_text else (limit - page.used) // (3 if kinds else 1)
    page.add_each(everything, "start of the content", allowance)
    page.close_small_gaps()
    for index, members in notes.items():
        if all(member in page for member in members) and lines.complete:
            page.drop_note(index)


def _add_kinds(lines: Lines, page: Page, kinds: list[tuple[str, list[int]]], limit: int) -> dict[int, list[int]]:
    """The largest few, which say what the bulk is, and then the rarest first. Returns the lines that got a count."""
    notes = {}
    kinds = sorted(kinds, key=lambda kind: len(kind[1]))
    for words, members in kinds[-2:] + kinds[:-2]:
        first = next((index for index in members if index in page), members[0])
        if page.add([first], "one of its kind", limit=limit) and len(members) > 1:
            page.note(first, f"{len(members)}{'' if lines.complete else '+'} {words}")
            notes[first] = members
    return notes


def _by_wording(lines: Lines, indexes: range | list[int]) -> list[list[int]]:
    kinds: dict[str, list[int]] = {}
    for index in indexes:
        kinds.setdefault(" ".join(_NUMBERS.sub("0", lines.texts[index]).split()), []).append(index)
    return list(kinds.values())


def _by_likeness(lines: Lines, filled: list[int]) -> list[tuple[str, list[int]]]:
    """Lines that differ only in numbers, or else only in their rare words. Nothing, if few lines are alike."""
    kinds = _by_wording(lines, filled)
    if len(kinds) > _FEW_UNUSUAL:
        rare = [kind for kind in kinds if len(kind) < _COUNTED]
        kinds = rare if len(rare) <= _MOST_KINDS else []
        rest = sorted(set(filled).difference(*kinds))
        families: dict[bytes, list[int]] = {}
        for index, family in zip(rest, Shapes([lines.texts[index] for index in rest]).families, strict=True):
            families.setdefault(family, []).append(index)
        kinds += families.values()
    routine = sum(len(kind) for kind in kinds if len(kind) >= 2 * _COUNTED)
    return [("lines like this one in all", kind) for kind in kinds] if routine * 4 >= len(filled) * 3 else []


def _common_folder(paths: list[str]) -> str:
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _by_folder(lines: Lines, filled: list[int]) -> list[tuple[str, list[int]]]:
    """Paths by folder. Folders are opened, the upper and the narrow ones first, while there are not too many."""
    paths = {index: lines.texts[index] for index in filled if _PATH.match(lines.texts[index])}
    if len(paths) * 4 < len(filled) * 3:
        return []

    def folder_of(members: list[int]) -> str:
        return _common_folder([paths[index] for index in members])

    def opened(members: list[int]) -> list[list[int]]:
        start = len(folder_of(members))
        children: dict[str, list[int]] = {}
        for index in members:
            name, slash, _ = paths[index][start:].partition("/")
            children.setdefault(name + slash if slash else _NUMBERS.sub("0", name), []).append(index)
        return list(children.values())

    kinds = opened(list(paths))
    for _ in range(_COUNTED):
        for children, parent in sorted(((opened(kind), kind) for kind in kinds), key=lambda pair: len(pair[0])):
            if len(kinds) + len(children) <= _MOST_KINDS:
                kinds.remove(parent)
                kinds += children
    return [(f"like this one in {fit(folder_of(kind), _NAME_BYTES) or './'}", kind) for kind in kinds]
