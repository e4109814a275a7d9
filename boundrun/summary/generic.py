"""The rules that need no handler: alarms, what stands near them, lines of a rare shape, and last words."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from itertools import compress, count

from boundrun.summary import alarms
from boundrun.summary.baseline import KNOWN
from boundrun.summary.evidence import looks_like_evidence
from boundrun.summary.findings import Finding, indentation
from boundrun.summary.frames import Frames, is_frame, place_in
from boundrun.summary.lines import Lines
from boundrun.summary.rules import Block, Handler
from boundrun.summary.shapes import Shapes

GENERIC = Handler("generic", "crash")
_ALARM = Block("")
_LONGEST_BLOCK = 200
_COMPANY = 5  # lines after an alarm

_ALARM_WORTH = {alarms.NONE: 0.0, alarms.WARNING: 0.25, alarms.WEAK: 0.55, alarms.STRONG: 1.0}
_PLACE_WORTH = 0.45
_COUNTS_WORTH = 0.6
_NEW_WORTH = 0.4  # of a line that the passing run lacked
_FIRST_OF_FAMILY_WORTH = 0.22
# What the first, second and third line of one family are worth; later ones get the last figure.
_AGAIN = (1.0, 0.6, 0.35, 0.1)
_SOURCE = 0.3  # a line that is worth this much lends worth to its neighbours

# How much a line says, wherever it stands.
_UNUSUAL, _FAMILIAR, _ROUTINE, _DULL, _EMPTY = 1.0, 0.7, 0.35, 0.15, 0.05
_FEW_ODD, _FEW_ODD_ASIDE = 25, 5
_SAYS_NOTHING = re.compile(r"[\W_]*$")
_STARTS_WITH_PLACE = re.compile(r"\W{0,4}(?:[\w./\\@+~-]+\.\w{1,9}[:(]\d|\d+:\d+ )")
_COUNTS = re.compile(
    r"(?i)\b\d+ (?:\w+ )?(?:pass|fail|error|warning|test|spec|example|problem|issue)|(?:pass|fail)\w{0,20}: +\d"
)


class Loose:
    """The lines that no handler has claimed. Within this class a line is known by its position among them."""

    def __init__(self, lines: Lines, indexes: list[int], frames: Frames, familiar: dict[int, float]) -> None:
        self._lines, self._frames, self._familiar = lines, frames, familiar
        self.indexes = [index for index in indexes if lines.texts[index]]
        self._texts = texts = [lines.texts[index] for index in self.indexes]
        self._shapes = Shapes(texts)
        judged = {text: alarms.level(text) for text in set(compress(texts, self._shapes.may_alarm))}
        self._levels = [judged.get(text, alarms.NONE) for text in texts]

    def unusual(self) -> list[int]:
        return [index for index, size in zip(self.indexes, self._shapes.family_sizes, strict=True) if size == 1]

    def findings(self) -> list[Finding]:
        """Each line that plainly reports a failure, with what is indented under it."""
        found, texts, lines = [], self._texts, self._lines
        for at in (at for at, level in enumerate(self._levels) if level == alarms.STRONG):
            index, depth = self.indexes[at], indentation(texts[at])
            if self._familiar.get(index) == KNOWN:
                continue
            finding = Finding(GENERIC, _ALARM, index, {"message": texts[at]})
            finding.headlines, finding.family = [index], self._shapes.families[at]
            finding.count += lines.repeats.get(lines.numbers[index], 0)
            for later in range(at + 1, min(at + _LONGEST_BLOCK, len(texts))):
                near = lines.numbers[self.indexes[later]] - lines.numbers[self.indexes[later - 1]] <= 2
                if not near or self._levels[later] == alarms.STRONG or indentation(texts[later]) <= depth:
                    break
                finding.indexes.append(self.indexes[later])
            if (heading := self._heading_of(at)) is not None:
                finding.under = self.indexes[heading]
            found.append(finding)
        return found

    def scores(
        self, weights: list[float], endings: dict[int, float], anchors: list[int], aside: bool
    ) -> dict[int, float]:
        """How likely a reader needs each line, from 0 to about 2.

        `endings` are lines before which the last words matter, and `anchors` failures that a handler found.
        `aside` says that handlers have accounted for the outcome, so only what is truly rare is news.
        """
        novelty = [self._familiar.get(index, 1.0) for index in self.indexes]
        focus = [weights[index] * new for index, new in zip(self.indexes, novelty, strict=True)]
        interest = list(map(self._interest, self._texts, self._shapes.family_sizes))
        odd = self._oddness(interest, focus, _FEW_ODD_ASIDE if aside else _FEW_ODD)
        for at in self._first_companions():
            interest[at] = _UNUSUAL if interest[at] > _DULL else interest[at]
        own = self._own_worth(focus, interest, endings)
        sources = [
            max(worth, 0.6 * one) if worth >= _SOURCE or one > 0.5 else 0.0 for worth, one in zip(own, odd, strict=True)
        ]
        before_crash = self._at(dict.fromkeys(anchors, 0.8))
        sources = [source if new > KNOWN else 0.0 for source, new in zip(sources, novelty, strict=True)]
        lead_in = list(map(max, sources, before_crash))
        after = _spread(sources, interest, 0.95, 0.7)
        before = _spread(lead_in[::-1], interest[::-1], 0.8, 0.5)[::-1]
        last_words = _spread(self._at(endings)[::-1], interest[::-1], 0.98, 0.95)[::-1]
        scores = []
        for at, text in enumerate(self._texts):
            near = max(after[at], before[at])
            if near >= 0.15 and interest[at] < _UNUSUAL and self._supports(text):
                interest[at] = _UNUSUAL
            evidence = focus[at] * max(own[at], 0.85 * interest[at] * near)
            standing = max(0.8 * last_words[at] * interest[at] * (1 + own[at]) * max(novelty[at], 0.2), odd[at])
            if self._familiar and novelty[at] == 1:
                standing = max(standing, _NEW_WORTH * focus[at] * interest[at])
            scores.append(max(evidence, standing) + 0.3 * min(evidence, standing))
        # What was being done when it failed, however routine; the heading that a failure stands under; its place.
        for at in (at for at, worth in enumerate(lead_in) if worth >= 0.5):
            lifted = (
                (at, before_crash[at]),
                (max(at - 1, 0), 0.4 * own[at]),
                (self._heading_of(at), 0.6 * sources[at]),
                *((place, 0.6 * sources[at]) for place in self._places_near(at)),
            )
            for other, score in lifted:
                if other is not None and interest[other] > _EMPTY:
                    scores[other] = max(scores[other], score * focus[at])
        return dict(zip(self.indexes, scores, strict=True))

    def _first_companions(self) -> list[int]:
        """A line that repeats only after a repeated failure is its evidence and no routine. Each counts once."""
        families, sizes = self._shapes.families, self._shapes.family_sizes
        strong = compress(count(), map(alarms.STRONG.__eq__, self._levels))
        near = {later for at in strong for later in range(at + 1, min(at + 1 + _COMPANY, len(families)))}
        after = sorted((at for at in near if self._levels[at] != alarms.STRONG), reverse=True)
        times, first = Counter(families[at] for at in after), {families[at]: at for at in after}
        return [at for family, at in first.items() if times[family] >= 0.9 * sizes[at]]

    def _heading_of(self, at: int) -> int | None:
        depth = indentation(self._texts[at])
        for above in range(at - 1, max(at - 40, -1) if depth else at, -1):
            if indentation(self._texts[above]) < depth:
                near = self.indexes[at] - self.indexes[above] <= 2 * (at - above) + 1
                return above if near and not _SAYS_NOTHING.match(self._texts[above]) else None
        return None

    def _places_near(self, at: int) -> list[int | None]:
        """The nearest on each side, since tools differ in whether the place or the message comes first."""

        def is_place(other: int) -> bool:
            text = self._texts[other]
            return bool(place_in(text)) and not self._frames.is_library(text) and not alarms.says_passed(text)

        sides = (range(at, max(at - 6, -1), -1), range(at, min(at + 6, len(self._texts))))
        return [next(filter(is_place, side), None) for side in sides]

    def _supports(self, text: str) -> bool:
        """Whether a line that is routine elsewhere is evidence when it stands beside an alarm."""
        if alarms.says_passed(text):
            return False
        return looks_like_evidence(text) or (place_in(text) is not None and not self._frames.is_library(text))

    def _interest(self, text: str, family_size: int) -> float:
        if family_size > 200:
            return 2 * _EMPTY
        if alarms.says_passed(text) or text.count("\ufffd") > 3:
            return _EMPTY
        if (text[0] in " \t#" and self._frames.is_foreign_frame(text)) or _SAYS_NOTHING.match(text):
            return _DULL
        return (
            _UNUSUAL if family_size < 4 else _FAMILIAR if family_size < 20 else _ROUTINE if family_size < 60 else _DULL
        )

    def _own_worth(self, focus: list[float], interest: list[float], endings: dict[int, float]) -> list[float]:
        shapes, worths = self._shapes, []
        seen: Counter[tuple[bytes, float, int]] = Counter()
        routines = len({family for family, size in zip(shapes.families, shapes.family_sizes, strict=True) if size > 3})
        first_of_family = _FIRST_OF_FAMILY_WORTH * min(1.0, 12 / max(routines, 1))
        for at, (text, level) in enumerate(zip(self._texts, self._levels, strict=True)):
            earlier = seen[shapes.families[at], focus[at], level]
            seen[shapes.families[at], focus[at], level] = earlier + 1
            worth = _ALARM_WORTH[level]
            if level != alarms.STRONG and earlier < len(_AGAIN) and interest[at] > _EMPTY:
                if ":" in text and _STARTS_WITH_PLACE.match(text):
                    worth = max(worth + 0.15, _PLACE_WORTH)
                if text[0] in " \t#" and is_frame(text) and self._frames.is_library(text):
                    worth = 0.0
                elif not earlier and shapes.family_sizes[at] > 3:
                    worth = max(worth * 0.8, first_of_family)
            worths.append(worth * _AGAIN[min(earlier, len(_AGAIN) - 1)])
        for end in {bisect_right(self.indexes, index) for index in endings}:
            for at in range(max(0, end - 15), end):
                if interest[at] >= _FAMILIAR and _COUNTS.search(self._texts[at]):
                    worths[at] = max(worths[at], _COUNTS_WORTH)
        return worths

    def _oddness(self, interest: list[float], focus: list[float], few: int) -> list[float]:
        """An unusual line stands out only if there are few as unusual as it."""
        new_words = [
            min(new, 3) if one == _UNUSUAL and weight == 1 else -1
            for new, one, weight in zip(self._shapes.new_words, interest, focus, strict=True)
        ]
        counts, worth, rivals = Counter(new_words), {-1: 0.0}, 0
        for new, most in ((3, 0.9), (2, 0.8), (1, 0.7), (0, 0.45)):
            rivals += counts[new]
            worth[new] = most * min(1.0, few / max(rivals, 1)) ** 0.7
        return list(map(worth.__getitem__, new_words))

    def _at(self, marks: dict[int, float]) -> list[float]:
        """Each mark moved to the nearest loose line at or before it."""
        sources = [0.0] * len(self.indexes)
        for index, strength in marks.items():
            if at := bisect_right(self.indexes, index):
                distance = max(index - self.indexes[at - 1] - 2, 0)
                sources[at - 1] = max(sources[at - 1], strength * 0.99 ** min(distance, 100))
        return sources


def _spread(sources: list[float], interest: list[float], slowly: float, quickly: float) -> list[float]:
    """Each source's strength, which carries far through unusual lines and soon dies among routine ones."""
    spread, strength = [], 0.0
    for source, one in zip(sources, interest, strict=True):
        strength *= slowly if one >= _FAMILIAR else quickly
        if source > strength:
            strength = source
        spread.append(strength)
    return spread
