"""Ranks output that is itself the answer: a history, a table, search results, a tree or a listing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile, zip_longest

from boundrun.base.text import fit
from boundrun.summary.find.blocks import Finding
from boundrun.summary.find.causes import Cause
from boundrun.summary.find.reading import Reading
from boundrun.summary.find.shapes import Shapes
from boundrun.summary.incidental import without_digits
from boundrun.summary.rank import weights
from boundrun.summary.rank.diffs import add_diffs
from boundrun.summary.rank.pieces import Note, Piece, Ranking
from boundrun.summary.rank.prints import add_table

_NAME_BYTES, _MATCH_WIDTH = 120, 160
_MOST_KINDS, _FOLDER_LEVELS = 48, 4
_FEW = 8  # lines of a kind are no routine, and lines in all may each be long
_PATH = re.compile(r"[^\s/]*/\S*$")


def add_content(reading: Reading, ranking: Ranking) -> None:
    causes = [one for one in reading.causes if one.severity == "content" and reading.in_failed_step[one.first.heading]]
    has_failed = any(one.handler.kind in ("test", "crash") for one in reading.failures) or reading.tools.is_pipeline
    weight = weights.ASIDE if has_failed and not (reading.is_content or reading.is_mixed) else 1
    sections = sorted((cause.first for cause in causes if not cause.first.code), key=lambda one: one.heading)
    if files := [one for one in sections if one.rule.part]:
        add_diffs(ranking, files, weight)
    if groups := [cause for cause in causes if cause.first.code]:
        _add_matches(reading, ranking, groups)
    for rule in dict.fromkeys(one.rule for one in sections if not one.rule.part):
        # What a failing run covered says nothing of why it failed.
        alike = [one for one in sections if one.rule is rule and not (has_failed and _is_secondary(reading, one))]
        _add_sections(reading, ranking, alike, weight)
    if depths := _depths(reading):
        _add_tree(ranking, depths, weight)
    elif reading.is_content and not causes:
        _add_listing(reading, ranking)


def _is_secondary(reading: Reading, finding: Finding) -> bool:
    secondary = finding.handler.test(finding.rule.secondary)
    return any(secondary(reading.lines.texts[index]) for index in (finding.heading, finding.under) if index is not None)


def _in_turns(lists: Iterable[Iterable[Piece]]) -> Iterator[Piece]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _add_sections(reading: Reading, ranking: Ranking, sections: list[Finding], weight: float) -> None:
    """Of many, such as commits, the headings from the top come before any detail. Each of a few is a table."""
    texts = reading.lines.texts

    def body(section: Finding, pattern: str, is_wanted: bool = True) -> list[int]:
        wanted, minor = section.handler.test(pattern or "."), section.handler.test(section.rule.minor)
        its_sum = {section.indexes[-1] + 1} & reading.tools.totals.keys()
        rest = (index for index in (*its_sum, *section.indexes) if index not in (section.heading, *section.headlines))
        return [
            index
            for index in rest
            if texts[index] and not minor(texts[index]) and bool(wanted(texts[index])) == is_wanted
        ]

    if not any(one.name for one in sections):
        rows = [sorted([one.heading, *one.headlines, *body(one, "")]) for one in sections]
        for table in [list(chain.from_iterable(rows))] if len(rows) > _FEW else rows:
            add_table(ranking, table, weight * weights.TABLE)
        return
    cores = [ranking.piece("section", sorted({one.heading, *one.headlines})) for one in sections]
    cores = ranking.spread(cores, weight * weights.SECTIONS, adjacent=True)
    for is_detail, chance in ((True, weights.SECTION_DETAIL), (False, weights.SECTION_DETAIL * weights.ASIDE)):
        lines = (index for one in sections[: len(cores)] for index in body(one, one.rule.detail, is_detail))
        for piece in ranking.spread((ranking.piece("detail", [index]) for index in lines), weight * chance):
            piece.follows = cores[-1]


def _add_matches(reading: Reading, ranking: Ranking, groups: list[Cause]) -> None:
    """By file: every file with its count, one line of as many as fit, then a second of each, and so on."""
    groups = sorted(groups, key=lambda group: _is_secondary(reading, group.first))
    more = "" if reading.lines.complete else "+"
    folder = _common_folder([group.first.code for group in groups])

    def files(count: int, names: list[str]) -> str:
        return (
            f"{count} more files{f' in {folder}' * bool(folder)}: {', '.join(names + ['...'] * (len(names) < count))}"
        )

    def matches(group: Cause) -> Iterator[Piece]:
        members = {member.heading: 1 for member in group.members}
        note = Note(members, lambda *_: f"{group.count}{more} matches in this file", list(members))
        for member in group.members[: 1 if _is_secondary(reading, group.first) and group is not groups[0] else None]:
            piece = ranking.piece(
                "match", [member.heading], [] if member.under is None else [member.under], _MATCH_WIDTH
            )
            piece.note = note
            yield piece

    ranking.notes.append(unseen := Note({group.first.heading: 1 for group in groups}, files))
    labels = (
        (one.first.heading, f"{fit(one.first.code.removeprefix(folder), _NAME_BYTES)} ({one.count}{more})")
        for one in groups
    )
    ranking.spread((ranking.name(unseen, *label) for label in labels), weights.SECTIONS)
    ranking.spread(_in_turns(map(matches, groups)), weights.LISTING)


def _depths(reading: Reading) -> dict[int, int]:
    """Of each line, if most of the output is a tree. Noise around it, such as downloads, does not count."""
    for handler in reading.tools.handlers:
        if handler.nesting and not reading.failures:
            matches = enumerate(map(handler.test(handler.nesting), reading.lines.texts))
            depths = {
                at: match.end() if match else 0 for at, match in matches if match or at not in reading.tools.noise
            }
            if [*depths.values()].count(0) * 2 < len(depths):
                return depths
    return {}


def _add_tree(ranking: Ranking, depths: dict[int, int], weight: float) -> None:
    """Level by level, and within one the branches in turn. An entry that is like an earlier one waits."""
    texts = ranking.lines.texts
    entries = [index for index in depths if texts[index].strip(" {}[],")]
    shapes = dict(zip(entries, without_digits([texts[index][depths[index] :] for index in entries]), strict=True))
    times, seen, children = Counter(shapes.values()), Counter[bytes](), Counter[tuple[int, ...]]()
    above: dict[int, tuple[int, ...]] = {}
    standing, path = {}, list[int]()
    for index in entries:
        while path and depths[path[-1]] >= depths[index]:
            path.pop()
        above[index] = parents = tuple(path)
        standing[index] = (min(seen[shapes[index]], _FEW), len(parents), children[parents])
        seen[shapes[index]] += 1
        children[parents] += 1
        path.append(index)
    rare = [index for index in entries if times[shapes[index]] == 1]
    order = sorted(entries, key=standing.__getitem__)
    for role, indexes, chance in (
        ("entry", order, weights.SECTIONS),
        ("odd entry", rare * (len(rare) * _FEW < len(entries)), weights.KINDS),
    ):
        # The first entries of a record say whose it is.
        ranking.spread(
            (ranking.piece(role, [index], _lead(above[index], index, role != "entry")) for index in indexes),
            weight * chance,
        )


def _lead(parents: tuple[int, ...], index: int, with_first_entries: bool) -> list[int]:
    first = range(parents[-1], min(parents[-1] + _FEW // 2, index)) if parents and with_first_entries else ()
    return [*parents, *first]


def _add_listing(reading: Reading, ranking: Ranking) -> None:
    """Where most lines are alike: one of each kind with its count, the start and the end. Else the start."""
    texts = reading.lines.texts
    filled = [index for index, text in enumerate(texts) if text]
    if len(filled) <= _FEW:
        width = ranking.room // 2 // max(len(filled), 1)
        ranking.sure((ranking.piece("content", [index], width=width) for index in filled), 1)
        return
    kinds = _by_folder(texts, filled) or _by_likeness(texts, filled)
    more = "" if reading.lines.complete else "+"

    def example(words: str, members: list[int]) -> Piece:
        piece = ranking.piece("one of its kind", members[:1])
        piece.note = Note(dict.fromkeys(members, 1), lambda *_: f"{len(members)}{more} {words}", members[:1])
        return piece

    kinds.sort(key=lambda kind: len(kind[1]))
    ranking.spread((example(*kind) for kind in kinds[-2:] + kinds[:-2]), weights.LISTING)
    is_text = not kinds and sum(" " in texts[index] for index in filled) * 2 > len(filled)
    chance = weights.SECTIONS if is_text else weights.KINDS / 2 if kinds else weights.LISTING
    ranking.spread_lines("start", range(len(texts)), chance, adjacent=True)
    ranking.spread_lines("end", reversed(filled), weights.MORE_TOTALS)


def _by_likeness(texts: list[str], filled: list[int]) -> list[tuple[str, list[int]]]:
    """Lines that differ only in numbers, or else only in their rare words. Nothing, if few lines are alike."""
    lines = [texts[index] for index in filled]
    shapes = [b" ".join(shape.split()) for shape in without_digits(lines)]
    times = Counter(shapes)
    keeps_rare = sum(count < _FEW // 2 for count in times.values()) <= _MOST_KINDS
    kinds: dict[bytes, list[int]] = {}
    for index, shape, family in zip(filled, shapes, Shapes(lines).families, strict=True):
        kinds.setdefault(
            shape if keeps_rare and (len(times) <= _FEW or times[shape] < _FEW // 2) else family, []
        ).append(index)
    routine = sum(len(kind) for kind in kinds.values() if len(kind) >= _FEW)
    return [("lines like this one in all", kind) for kind in kinds.values()] if routine * 4 >= len(filled) * 3 else []


def _common_folder(paths: list[str]) -> str:
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _by_folder(texts: list[str], filled: list[int]) -> list[tuple[str, list[int]]]:
    """Paths by folder. Folders are opened, the upper and the narrow ones first, while there are not too many."""
    paths = [index for index in filled if _PATH.match(texts[index])]
    if len(paths) * 4 < len(filled) * 3:
        return []

    def folder_of(members: list[int]) -> str:
        return _common_folder([texts[index] for index in members])

    def opened(members: list[int]) -> list[list[int]]:
        start = len(folder_of(members))
        children: dict[str | bytes, list[int]] = {}
        for index in members:
            name, slash, _ = texts[index][start:].partition("/")
            children.setdefault(name if slash else without_digits([name])[0], []).append(index)
        return list(children.values())

    kinds = opened(paths)
    for _ in range(_FOLDER_LEVELS):
        for children, parent in sorted(((opened(kind), kind) for kind in kinds), key=lambda pair: len(pair[0])):
            if len(kinds) + len(children) <= _MOST_KINDS:
                kinds.remove(parent)
                kinds += children
    return [(f"like this one in {fit(folder_of(kind), _NAME_BYTES) or './'}", kind) for kind in kinds]
