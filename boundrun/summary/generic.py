"""The rules that need no handler: alarms, what stands near them, lines of a rare shape, and last words."""

from __future__ import annotations

import re
from collections import Counter

from boundrun.summary import alarms
from boundrun.summary.findings import Finding, indentation
from boundrun.summary.frames import Frames, is_frame, place_in
from boundrun.summary.lines import Lines
from boundrun.summary.rules import Block, Handler
from boundrun.summary.shapes import Shapes

GENERIC = Handler("generic", "crash")
_ALARM = Block("")
_LONGEST_BLOCK = 60

_ALARM_WORTH = {alarms.NONE: 0.0, alarms.WARNING: 0.22, alarms.WEAK: 0.55, alarms.STRONG: 1.0}
_PLACE_WORTH = 0.45
# What the second, third and fourth line of one family is still worth.
_AGAIN = (1.0, 0.7, 0.5, 0.35)
_FADE_AFTER, _FADE_BEFORE = 0.9, 0.72
_FADE_FROM_END = 0.97
_FEW_ODD = 20
_SAYS_NOTHING = re.compile(r"[\W_]*$")
_STARTS_WITH_PLACE = re.compile(r"\W{0,4}[\w./\\@+~-]+\.\w{1,9}[:(]\d")


class Loose:
    """The lines that no handler has claimed, each with a score for how likely a reader needs it."""

    def __init__(self, lines: Lines, indexes: list[int], frames: Frames) -> None:
        self._lines, self._frames = lines, frames
        self.indexes = [index for index in indexes if lines.texts[index]]
        self._texts = texts = [lines.texts[index] for index in self.indexes]
        self._shapes = shapes = Shapes(texts)
        judged = {
            text: alarms.level(text) for text in {t for t, may in zip(texts, shapes.may_alarm, strict=True) if may}
        }
        self._levels = [judged.get(text, alarms.NONE) for text in texts]

    def findings(self) -> list[Finding]:
        """Each line that plainly reports a failure, with what is indented under it."""
        found: list[Finding] = []
        texts, lines = self._lines.texts, self._lines
        loose = set(self.indexes)
        strong = [index for index, level in zip(self.indexes, self._levels, strict=True) if level == alarms.STRONG]
        starts = set(strong)
        for index in strong:
            finding = Finding(GENERIC, _ALARM, index, {"message": texts[index]})
            finding.headlines = [index]
            finding.count += lines.repeats.get(lines.numbers[index], 0)
            depth = indentation(texts[index])
            for later in range(index + 1, index + _LONGEST_BLOCK):
                if later not in loose or later in starts or indentation(texts[later]) <= depth:
                    break
                finding.indexes.append(later)
            found.append(finding)
        return found

    def scores(self, weights: list[float], endings: dict[int, float], anchors: list[int]) -> dict[int, float]:
        """`endings` are lines before which the last words matter; `anchors` are failures that handlers found."""
        if not self.indexes:
            return {}
        interest = [self._interest(position) for position in range(len(self.indexes))]
        own = self._own_worth([weights[index] for index in self.indexes], interest)
        sources = [worth if worth >= 0.3 else 0.0 for worth in own]
        before = self._spread(sources, interest, _FADE_BEFORE, backwards=True)
        after = self._spread(sources, interest, _FADE_AFTER, backwards=False)
        last_words = self._spread(self._at(endings), interest, _FADE_FROM_END, backwards=True)
        lead_in = self._spread(self._at(dict.fromkeys(anchors, 0.6)), interest, _FADE_BEFORE, backwards=True)
        odd = self._oddness(interest)
        return {
            index: weights[index]
            * (max(own[at], 0.8 * interest[at] * max(before[at], after[at], lead_in[at])) + 0.3 * odd[at])
            + max(0.8 * last_words[at] * interest[at] * (1 + own[at]), weights[index] * 0.7 * odd[at])
            for at, index in enumerate(self.indexes)
        }

    def _interest(self, position: int) -> float:
        """How much the line says, wherever it stands."""
        text, size = self._texts[position], self._shapes.family_sizes[position]
        if size > 60:
            return 0.1
        if text.count("\ufffd") > 3 or _SAYS_NOTHING.match(text):
            return 0.15 if len(text) > 4 else 0.4
        if alarms.says_passed(text):
            return 0.05
        if text[0] in " \t#" and self._frames.is_foreign_frame(text):
            return 0.2
        return 1.0 if size < 4 else 0.75 if size < 25 else 0.35

    def _own_worth(self, weights: list[float], interest: list[float]) -> list[float]:
        shapes, worths = self._shapes, [0.0] * len(self._texts)
        seen: Counter[tuple[bytes, float]] = Counter()
        for at, (text, level) in enumerate(zip(self._texts, self._levels, strict=True)):
            worth = _ALARM_WORTH[level]
            if level == alarms.NONE and ":" in text and _STARTS_WITH_PLACE.match(text) and interest[at] != 0.05:
                worth = _PLACE_WORTH
            if not worth:
                continue
            if level == alarms.WEAK and place_in(text) and not is_frame(text[:12]):
                worth += 0.15
            if level != alarms.STRONG and (shapes.is_routine(at) or not shapes.new_words[at]):
                worth *= 0.8
            if level != alarms.STRONG and interest[at] == 0.2:
                worth *= 0.3
            earlier = seen[shapes.families[at], weights[at]]
            seen[shapes.families[at], weights[at]] += 1
            worths[at] = worth * (_AGAIN[earlier] if earlier < len(_AGAIN) else 0.1)
        return worths

    def _oddness(self, interest: list[float]) -> list[float]:
        """An unusual line stands out only if there are few of them."""
        shapes = self._shapes
        odd = [
            (min(1.0, 0.6 + 0.2 * new) if new else 0.3) if size < 4 and worth == 1 else 0.0
            for new, size, worth in zip(shapes.new_words, shapes.family_sizes, interest, strict=True)
        ]
        scarcity = min(1.0, _FEW_ODD / max(sum(odd), 1))
        wordy = min(1.0, _FEW_ODD / max(sum(new >= 3 for new in shapes.new_words), 1))
        return [one * (wordy if new >= 3 else scarcity) for one, new in zip(odd, shapes.new_words, strict=True)]

    def _at(self, marks: dict[int, float]) -> list[float]:
        """Each mark moved to the nearest loose line at or before it."""
        from bisect import bisect_right

        sources = [0.0] * len(self.indexes)
        for index, strength in marks.items():
            if at := bisect_right(self.indexes, index):
                sources[at - 1] = max(sources[at - 1], strength * 0.99 ** min(index - self.indexes[at - 1], 100))
        return sources

    @staticmethod
    def _spread(sources: list[float], interest: list[float], fade: float, backwards: bool) -> list[float]:
        """Each source's strength, fading line by line."""
        spread, strength = [], 0.0
        for source in reversed(sources) if backwards else sources:
            strength = max(strength * fade, source)
            spread.append(strength)
        return spread[::-1] if backwards else spread
