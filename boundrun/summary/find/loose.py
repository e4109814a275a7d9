"""The lines that no handler has claimed: which are alarms, which are alike, and which form tables."""

import re
from functools import cached_property
from itertools import compress, groupby

from boundrun.summary import lexicon
from boundrun.summary.find.blocks import Finding
from boundrun.summary.find.lines import Lines, indentation
from boundrun.summary.find.parts import says_nothing
from boundrun.summary.find.shapes import Shapes
from boundrun.summary.rules import Block, Handler

_ALARM = Block("")
_LONGEST_BLOCK, _FURTHEST_HEADING = 200, 40  # lines
_LEAST_ROWS, _HEADER_LINES = 4, 2
_STUCK_LINES, _CYCLES = 7, (1, 2, 3)  # a cycle is one print, with what a test runner puts around it
# A number in a column of its own, on a line that does not start with the time.
_ROW = re.compile(
    r"(?!\W{0,3}(?:\d{4}[-/]\d\d|\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:))"
    r".*?(?:^ |\S  |\t|\| ) *+[-+$]?\d[\d.,]*+(?:[%a-zA-Zµ]{1,3})?(?:\s|$)"
)


class Loose:
    """Within this class a line is known by its position among the loose ones."""

    def __init__(self, lines: Lines, indexes: list[int]) -> None:
        self._lines = lines
        self.indexes = [index for index in indexes if lines.texts[index]]
        self.texts = texts = [lines.texts[index] for index in self.indexes]
        self.shapes = Shapes(texts)
        judged = {text: lexicon.level(text) for text in set(compress(texts, self.shapes.may_alarm))}
        self.levels = [judged.get(text, lexicon.NONE) for text in texts]

    def alarms(self, generic: Handler) -> list[Finding]:
        """Each line that plainly reports a failure, with what is indented under it."""
        found, texts, numbers = [], self.texts, self._lines.numbers
        for at in (at for at, level in enumerate(self.levels) if level == lexicon.STRONG):
            index, depth = self.indexes[at], indentation(texts[at])
            finding = Finding(generic, _ALARM, index, {"message": texts[at]})
            finding.headlines, finding.family = [index], self.shapes.families[at]
            finding.count += self._lines.repeats.get(numbers[index], 0)
            for later in range(at + 1, min(at + _LONGEST_BLOCK, len(texts))):
                is_near = numbers[self.indexes[later]] - numbers[self.indexes[later - 1]] <= 2
                if not is_near or indentation(texts[later]) <= depth:
                    break
                finding.indexes.append(self.indexes[later])
                if self.levels[later] == lexicon.STRONG:  # a block of its own
                    break
            if (heading := self.heading_of(at)) is not None:
                finding.under = self.indexes[heading]
            found.append(finding)
        return found

    def heading_of(self, at: int) -> int | None:
        """The line that it is indented under."""
        depth = indentation(self.texts[at])
        for above in range(at - 1, max(at - _FURTHEST_HEADING, -1) if depth else at, -1):
            if indentation(self.texts[above]) < depth:
                is_near = self.indexes[at] - self.indexes[above] <= 2 * (at - above) + 1  # but for blank lines
                return above if is_near and not says_nothing(self.texts[above]) else None
        return None

    def is_stuck(self, at: int) -> bool:
        """Whether the same few lines only come round again here."""
        last = self.texts[max(at + 1 - _STUCK_LINES, 0) : at + 1]
        return (
            len(last) == _STUCK_LINES and last[0] in last[1:] and any(last[size:] == last[:-size] for size in _CYCLES)
        )

    @cached_property
    def tables(self) -> list[range]:
        """Each with the lines above it that may be its header."""
        tables, indexes = [], self.indexes
        is_row = list(map(bool, map(_ROW.match, self.texts)))
        for (are_rows, _), run in groupby(range(len(indexes)), lambda at: (is_row[at], indexes[at] - at)):
            if are_rows and len(rows := list(run)) >= _LEAST_ROWS:
                above = range(max(rows[0] - _HEADER_LINES, 0), rows[0] + 1)
                start = next(at for at in above if indexes[rows[0]] - indexes[at] <= rows[0] - at + 1)
                tables.append(range(start, rows[-1] + 1))
        return tables


def without_titles(texts: list[str], unclaimed: list[int]) -> list[int]:
    """Of a test runner's output: without the lines that head an indented list of tests. A print is not indented."""
    loose = set(unclaimed)
    for index in reversed([index for index in unclaimed if texts[index].startswith(" ") and index + 1 < len(texts)]):
        below = texts[index + 1]
        is_heading = indentation(below) > indentation(texts[index]) and lexicon.level(texts[index]) < lexicon.STRONG
        if is_heading and (index + 1 not in loose or lexicon.says_passed(below)):
            loose.remove(index)
    return sorted(loose)
