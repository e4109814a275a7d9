"""The chance of each line that no handler knows: from its own words, its neighbours, its rarity and its place."""

import re
from bisect import bisect_right
from collections import Counter

from boundrun.summary import lexicon
from boundrun.summary.fields import with_a_rare_value
from boundrun.summary.find.parts import is_pointed_at, says_nothing
from boundrun.summary.find.reading import Reading
from boundrun.summary.rank import weights
from boundrun.summary.rules import ON_A_DRIVE

_STARTS_WITH_PLACE = re.compile(rf"\W{{0,4}}(?:(?:{ON_A_DRIVE})?[\w./\\@+~-]+\.\w{{1,9}}[:(]\d|\d+:\d+ )")
_COUNTS = re.compile(
    r"(?i)\b\d+ (?:\w+ )?(?:pass|fail|error|warning|test|spec|example|problem|issue)|(?:pass|fail)\w{0,20}: +\d"
)
_NEAR_END, _COMPANY = 15, 5  # lines before an end, and after an alarm
_FEW_ODD = 12  # unusual lines: more of them share the weight
_NEW_WORDS = 3  # make a line fully odd
_FLOOD = 200  # lines of one family, which are not looked at one by one


def chances_of(reading: Reading, familiar: set[int]) -> dict[int, float]:
    """`familiar` are the lines that the last passing run printed too."""
    loose = reading.loose
    focus = [
        (1 if reading.in_failed_step[index] else weights.OUTSIDE_FAILED_STEP)
        * (weights.IN_PASSING_RUN if index in familiar else 1)
        for index in loose.indexes
    ]
    interest = _interest(reading)
    ends = _ends(reading)
    own = _own_worth(reading, focus, interest, ends)
    sources = [worth * weight for worth, weight in zip(own, focus, strict=True)]
    crashes = [one.heading for one in reading.failures if one.handler.kind == "crash"]
    before_crash = _placed(reading, dict.fromkeys(crashes[:1] + crashes[-1:], weights.STRONG_ALARM))
    after = _spread(sources, interest, weights.AFTER_ALARM)
    before = _spread(list(map(max, sources, before_crash))[::-1], interest[::-1], weights.BEFORE_ALARM)[::-1]
    last_words = _spread(_placed(reading, ends)[::-1], interest[::-1], weights.BEFORE_END)[::-1]
    chances = {}
    for at, index in enumerate(loose.indexes):
        near = max(after[at], before[at])
        heed = 1 if near > weights.WARNING and _is_evidence(reading, at) else interest[at]
        is_new = bool(familiar) and index not in familiar
        gain = weights.NEAR * near + focus[at] * (last_words[at] + weights.NOT_IN_PASSING_RUN * is_new)
        chances[index] = sources[at] + heed * gain * (not loose.is_stuck(at))
    _limit(chances, [index for index in chances if index in familiar], weights.ALL_IN_PASSING_RUN)
    if reading.tools.is_pipeline and reading.is_explained:
        return {index: chance * weights.ACCOUNTED_FOR_IN_PIPELINE for index, chance in chances.items()}
    if reading.is_explained or reading.is_passing or reading.is_content:
        chances = {index: chance * weights.ACCOUNTED_FOR for index, chance in chances.items()}
        _limit(chances, list(chances), weights.ALL_ACCOUNTED_FOR)
    return chances


def _limit(chances: dict[int, float], indexes: list[int], most: float) -> None:
    """A thousand lines that are each unlikely to be needed are no likelier, taken together, than a few."""
    scale = most / max(sum(map(chances.__getitem__, indexes)), most)
    chances.update({index: chances[index] * scale for index in indexes})


def _ends(reading: Reading) -> dict[int, float]:
    """The lines before which the last words matter."""
    steps, last = reading.tools.steps, len(reading.lines) - 1
    ends = [report for _, report in steps.failed if reading.in_failed_step[report]] + [
        span.stop - 1 for span in steps.spans
    ]
    return dict.fromkeys(ends if steps.spans else [*ends, last], weights.LAST_WORDS)


def _interest(reading: Reading) -> list[float]:
    """How much each line says, wherever it stands."""
    loose, frames = reading.loose, reading.tools.frames
    families, sizes = loose.shapes.families, loose.shapes.sizes

    def is_dull(text: str) -> bool:
        is_foreign = text[0] in " \t#" and frames.is_frame(text) and frames.is_library(text)
        return is_foreign or lexicon.says_passed(text) or says_nothing(text) or text.count("\ufffd") > _NEW_WORDS

    dull = set(filter(is_dull, {text for text, size in zip(loose.texts, sizes, strict=True) if size <= _FLOOD}))
    interest = [
        weights.DULL if text in dull else min(1.0, weights.FAMILY / size)
        for text, size in zip(loose.texts, sizes, strict=True)
    ]
    # A line that repeats only after a repeated failure is its evidence and no routine. Each counts once.
    strong = [at for at, level in enumerate(loose.levels) if level == lexicon.STRONG]
    company = {later for at in strong for later in range(at + 1, min(at + 1 + _COMPANY, len(families)))}
    times, first = Counter(families[at] for at in company), {families[at]: at for at in sorted(company, reverse=True)}
    for family, at in first.items():
        if times[family] == sizes[at] and loose.texts[at] not in dull:
            interest[at] = 1.0
    return interest


def _own_worth(reading: Reading, focus: list[float], interest: list[float], ends: dict[int, float]) -> list[float]:
    loose, shapes = reading.loose, reading.loose.shapes
    by_level = (0.0, weights.WARNING, weights.WEAK_ALARM, weights.STRONG_ALARM)
    oddness = [
        min(new, _NEW_WORDS) / _NEW_WORDS * one * weight
        for new, one, weight in zip(shapes.new_words, interest, focus, strict=True)
    ]
    odd = weights.ODD * min(1.0, _FEW_ODD / max(sum(oddness), 1)) ** 2
    first = weights.FIRST_OF_FAMILY * min(1.0, _FEW_ODD / max(len(set(shapes.families)), 1))
    worths, seen = [], Counter[tuple[bytes, float, int]]()
    for at, (text, level) in enumerate(zip(loose.texts, loose.levels, strict=True)):
        earlier = seen[key := (shapes.families[at], focus[at], level)]
        seen[key] = earlier + 1
        worth = by_level[level]
        if earlier <= _COMPANY and interest[at] != weights.DULL:
            worth += weights.PLACE * bool(_STARTS_WITH_PLACE.match(text)) + odd * oddness[at] + first * (not earlier)
            worth += weights.ADDRESS * (not earlier and not reading.tools.is_pipeline and lexicon.is_serving(text))
        elif interest[at] == weights.DULL and level != lexicon.STRONG:
            worth = 0
        worths.append(worth * weights.AGAIN ** min(earlier, _NEAR_END))
    for end in {bisect_right(loose.indexes, index) for index in ends}:
        for at in range(max(0, end - _NEAR_END), end):
            worths[at] += weights.COUNTS * interest[at] * bool(_COUNTS.search(loose.texts[at]))
    if not reading.tools.is_pipeline:
        routine = [at for at, size in enumerate(shapes.sizes) if size > weights.FAMILY]
        rare = with_a_rare_value([loose.texts[at] for at in routine])
        for position in rare:
            worths[routine[position]] += weights.RARE_VALUE * min(1.0, _NEW_WORDS / len(rare))
    return worths


def _is_evidence(reading: Reading, at: int) -> bool:
    """Whether a line that is routine elsewhere tells something when it stands beside an alarm."""
    text = reading.loose.texts[at]
    is_telling = lexicon.states_a_value(text) or is_pointed_at(text) or reading.tools.frames.is_own_place(text)
    return is_telling and not lexicon.says_passed(text)


def _placed(reading: Reading, marks: dict[int, float]) -> list[float]:
    """Each mark moved to the nearest loose line at or before it, and weaker for the way."""
    indexes = reading.loose.indexes
    sources = [0.0] * len(indexes)
    for index, strength in marks.items():
        if at := bisect_right(indexes, index):
            way = min(index - indexes[at - 1], _NEAR_END)
            sources[at - 1] = max(sources[at - 1], strength * weights.BEFORE_END**way)
    return sources


def _spread(sources: list[float], interest: list[float], kept: float) -> list[float]:
    """What reaches each line from the sources up to it. It carries far only through unusual lines."""
    spread, strength = [], 0.0
    for source, one in zip(sources, interest, strict=True):
        strength = max(source, strength * (kept if one >= 1 / 2 else kept * weights.THROUGH_ROUTINE))
        spread.append(strength)
    return spread
