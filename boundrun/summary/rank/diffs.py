"""Ranks a diff's hunks: whole and with both sides, small changes to source first."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from boundrun.base.text import fit
from boundrun.base.words import counted
from boundrun.summary.find.blocks import Finding
from boundrun.summary.rank import weights
from boundrun.summary.rank.pieces import Note, Ranking

_TOKEN = re.compile(r"""\w+|[^\w\s,;()'"]+""")
_ASIDE = re.compile(r"\s(?:#|//) |\) ->")  # a comment, or the type of a result
_LOGIC = re.compile(
    r"if|else|elif|while|return|raise|throw|except|catch|and|or|not|class|def|func?|function|fn|\d+|[=!<>]=+|&&|\|\|"
)
_PROSE = re.compile(r"[-+]\s*(?:[^\w\s]{1,4} *)?(?:[\w'`:/-]+[,.;:)]? \(?){4}[^=(){};]*$")
_LARGEST_SHARE = 1 / 4  # of the room: a larger hunk is shown in parts
_PART_LINES = 12  # of each side
_MOST_LINES = 30_000  # whose words are compared
_NAME_BYTES = 120


class _Hunk:
    def __init__(self, file: Finding, start: list[int], changed: list[int], context: list[int]) -> None:
        self.file, self.start, self.changed, self.context = file, start, changed, context


def add_diffs(ranking: Ranking, files: list[Finding], weight: float) -> None:
    texts = ranking.lines.texts
    _add_names(ranking, files, weight)
    hunks = [hunk for file in files for hunk in _hunks(ranking, file)]
    is_small = sum(len(hunk.changed) for hunk in hunks) <= _MOST_LINES
    edits = [_edit(texts, hunk.changed) if is_small else set() for hunk in hunks]
    times = Counter(pair for edit in edits for pair in edit)
    contexts = []
    for hunk, edit in zip(hunks, edits, strict=True):
        rule, test, heading = hunk.file.rule, hunk.file.handler.test, texts[hunk.file.heading]
        is_remark = all(test(rule.minor)(texts[index]) or _PROSE.match(texts[index]) for index in hunk.changed)
        freshness = sum(1 / times[pair] for pair in edit) / max(len(edit), 1) if is_small else 1
        chance = weights.GENERATED_HUNK if test(rule.secondary)(heading) else weights.HUNK
        chance *= 1 if any(_LOGIC.fullmatch(word) for _, word in edit) else weights.PLAIN_HUNK
        for share in (not test(rule.lesser)(heading), not is_remark, freshness):
            chance *= weights.LESSER_HUNK + (1 - weights.LESSER_HUNK) * share
        piece = ranking.piece("hunk", hunk.changed, [*_headings(hunk.file), *hunk.start])
        # What was asked for is worth its bytes while there is room.
        ranking.add(
            piece, weight * max(chance, (piece.size + 1) / weights.MISS_BYTES * (chance > weights.GENERATED_HUNK))
        )
        contexts.append((piece, ranking.piece("context", hunk.context)))
    for piece, context in sorted(contexts, key=lambda pair: -pair[0].chance / pair[0].size):
        context.follows = piece
    ranking.spread((context for _, context in contexts if context.indexes), weight * weights.HUNK_CONTEXT)


def _headings(file: Finding) -> list[int]:
    return [index for index in (file.under, file.heading) if index is not None]


def _add_names(ranking: Ranking, files: list[Finding], weight: float) -> None:
    """Every file is named: by its heading if a hunk of it is shown, else in one note."""
    firsts = {file.name: file for file in reversed(files)}
    listed = [file for file in files if firsts[file.name] is file]

    def words(count: int, names: list[str]) -> str:
        listed = ", ".join(names + ["..."] * (len(names) < count))
        return counted(count, "more file") + f": {listed}" * bool(names)

    ranking.notes.append(note := Note({file.heading: 1 for file in listed}, words))
    names = (ranking.name(note, file.heading, fit(file.name, _NAME_BYTES)) for file in listed)
    ranking.spread(ranking.sure(names, weight * weights.HEADLINES_SHARE), weight * weights.SECTIONS)


def _hunks(ranking: Ranking, file: Finding) -> Iterator[_Hunk]:
    texts, is_part = ranking.lines.texts, file.handler.test(file.rule.part)
    starts = [at for at, index in enumerate(file.indexes) if is_part(texts[index])]
    is_detail = file.handler.test(file.rule.detail)
    # What stands before the first hunk may say that the file is new, moved or binary.
    remarks = [index for index in file.indexes[1 : starts[0] if starts else None] if is_detail(texts[index])]
    if not starts:
        yield _Hunk(file, [], remarks or [file.heading], [])
    for start, stop in zip(starts, [*starts[1:], None], strict=False):
        lead, body = [*remarks, file.indexes[start]], file.indexes[start + 1 : stop]
        changed = [index for index in body if texts[index].startswith(("+", "-"))]
        if sum(len(texts[index]) + 1 for index in changed) <= ranking.room * _LARGEST_SHARE:
            yield _Hunk(file, lead, changed, sorted(set(body) - set(changed)))
            continue
        for is_change, run in groupby(body, lambda index: texts[index].startswith(("+", "-"))):
            lines = list(run) if is_change else []
            sides = [[index for index in lines if texts[index].startswith(sign)] for sign in "-+"]
            for at in range(0, max(map(len, sides)), _PART_LINES):
                yield _Hunk(file, lead, [index for side in sides for index in side[at : at + _PART_LINES]], [])


def _edit(texts: list[str], changed: list[int]) -> set[tuple[str, str]]:
    """The pairs of neighbouring words that come, or else those that go. Layout and comments do not count."""
    sides: dict[str, list[str]] = {"-": [""], "+": [""]}
    for index in changed:
        sides.get(texts[index][:1], sides["+"]).extend(_TOKEN.findall(_ASIDE.split(texts[index][1:], 1)[0]))
    old, new = (Counter(pairwise(sides[sign])) for sign in "-+")
    return set(new - old or old - new)
