"""What each line inside a block is: its headline, its place, evidence, context, or what the test printed."""

import re
from collections.abc import Container
from itertools import islice, pairwise, takewhile

from boundrun.summary import lexicon
from boundrun.summary.find.blocks import Finding, groups_of
from boundrun.summary.find.frames import Frames, place_in
from boundrun.summary.find.lines import indentation

EVIDENCE, CONTEXT, PRINTED, MINOR = "evidence", "context", "printed", "minor"

_POINTED = re.compile(r"\s*(?:>+ *\d+ *[|│┃]|>\s)")
_SOURCE = re.compile(r"\s*+\d* *[|│┃╵]")
_NUMBERED = re.compile(r"\s*\d")
_UNDERLINE = re.compile(r"[\s|│┃╵·]*(?:[~^]|-+ \w|─{2})")
# An empty list or string has no letter either, but it is a value.
_DECORATION = re.compile(r"""(?![\s+-]*(?:\[\]|\{\}|\(\)|''|"")$)(?:\w(?=\s|$))?[\W_]*$""")
_BARE_PATH = re.compile(r"\s+(?:at )?(?:[A-Za-z]:)?[\w./\\@+-]+:\d+(?::\d+| \+0x.+)?$")
_FUNCTION = re.compile(r".*(?:::|\)$)|created")
_AWAITS_ITS_VALUE = (":", ": |", ": |-", ": >", ": >-")
_NEAR = 3  # frames from the innermost, and lines after a headline, that count as evidence
_LOOKED_AT = 200  # lines of a block, for its headline and its values
_FIRST_LINES = 12  # among which an alarm is taken for the headline
_VALUES = 40
_LONG_LINE = 160  # more than a line of source


class Parts:
    def __init__(self, texts: list[str], frames: Frames, noise: Container[int]) -> None:
        self._texts, self._frames, self._noise = texts, frames, noise

    def identify(self, finding: Finding) -> None:
        """Fills in the block's headlines, values and place."""
        texts, finding.home = self._texts, finding.home or finding.file
        if len(finding.indexes) == 1 and finding.file:
            finding.headlines = [finding.heading]
            return
        report = self.report(finding)
        finding.headlines = self._headlines(finding, report)
        if finding.severity == "content":
            return
        if finding.name or finding.family:
            is_headline, after = finding.handler.test(finding.rule.headline), report[report.index(finding.heading) :]
            pairs = pairwise(after[:_LOOKED_AT])
            announced = {index for headline in finding.headlines for index in self._announced_by(headline, after)}
            values = (
                at for above, at in pairs if is_headline(texts[at]) or at in announced or self._is_value(above, at)
            )
            finding.values = list(islice(values, _VALUES))
        if finding.rule.then and not place_in(texts[finding.heading]):
            second = finding.indexes[finding.indexes.index(finding.heading) + 1]
            if finding.line or "file" in groups_of(finding.handler.test(finding.rule.then)(texts[second])):
                finding.place = second
        if not finding.line or (finding.file and self._frames.is_library(finding.file)):
            self._locate(finding, report)

    def report(self, finding: Finding) -> list[int]:
        """The block up to where the test's own output starts."""
        if finding.rule.output:
            output = finding.handler.test(finding.rule.output)
            for position, index in enumerate(finding.indexes):
                if index > finding.heading and output(self._texts[index]):
                    return finding.indexes[:position]
        return finding.indexes

    def roles(self, finding: Finding) -> dict[int, str]:
        report = self.report(finding)
        roles = self._by_look(finding, report) | self._by_frames(finding, report)
        roles |= dict.fromkeys(finding.headlines, EVIDENCE)
        return roles | {index: PRINTED for index in finding.indexes[len(report) :] if self._texts[index]}

    def _announced_by(self, headline: int, after: list[int]) -> list[int]:
        """The line after a colon, or the inside of a bracket that the headline opens."""
        texts = self._texts
        if not texts[headline].endswith(("[", "{")):
            return [headline + 1] if texts[headline].endswith(":") else []
        below = (index for index in after[:_LOOKED_AT] if index > headline)
        inside = takewhile(lambda index: indentation(texts[index]) > indentation(texts[headline]), below)
        return [index for index in inside if not _DECORATION.match(texts[index])]

    def _is_value(self, above: int, index: int) -> bool:
        """Also under a label that has a line to itself, as `Got:` has in a doctest."""
        label, text = self._texts[above], self._texts[index]
        is_under = label.endswith(_AWAITS_ITS_VALUE) and indentation(text) > indentation(label)
        if len(text) > _LONG_LINE and lexicon.level(text) == lexicon.STRONG:  # such as a page with an exception
            return True
        return lexicon.states_a_value(text) or (is_under and lexicon.states_a_value(label))

    def _headlines(self, finding: Finding, report: list[int]) -> list[int]:
        texts, headline = self._texts, finding.handler.test(finding.rule.headline)
        matches = {index: match for index in report if (match := headline(texts[index]))}
        location = finding.handler.test(finding.rule.location)
        # A line with a place of its own is another message, not more of the one above.
        firsts = [at for at in matches if at - 1 not in matches or at - 1 == finding.heading or location(texts[at])]
        if finding.message:
            return list(dict.fromkeys([finding.heading, *firsts]))
        for index in firsts[:1]:
            finding.learn(groups_of(matches[index]))
        if firsts or finding.severity == "content":
            return firsts[:1] if finding.severity == "content" else firsts
        inner = [index for index in report[:_LOOKED_AT] if index != finding.heading and index not in self._noise]
        inner = [index for index in inner if not (_DECORATION.match(texts[index]) or _SOURCE.match(texts[index]))]
        alarming = (index for index in inner[:_FIRST_LINES] if lexicon.level(texts[index]) >= lexicon.WEAK)
        said = (index for index in inner if not self._frames.is_frame(texts[index]))
        return [next(alarming, next(said, inner[0] if inner else finding.heading))]

    def _locate(self, finding: Finding, report: list[int]) -> None:
        texts, rule = self._texts, finding.rule
        location = finding.handler.test(rule.location)
        if rule.innermost_last:
            report = report[::-1]
        elif finding.headlines:  # the root of a chain of causes comes last
            root = report.index(finding.headlines[-1])
            report = report[root:] + report[:root]
        declared = [index for index in report if location(texts[index])] if rule.location else []
        for index in (*declared, *report):
            groups = groups_of(location(texts[index]))
            place = (groups["file"], groups.get("line", "")) if "file" in groups else place_in(texts[index])
            if place and not self._frames.is_library(texts[index]) and (groups or not _SOURCE.match(texts[index])):
                finding.place, (finding.file, finding.line) = index, place
                return

    def _by_look(self, finding: Finding, report: list[int]) -> dict[int, str]:
        texts, rule = self._texts, finding.rule
        headline, detail, minor = map(finding.handler.test, (rule.headline, rule.detail, rule.minor))
        roles: dict[int, str] = {}
        since_headline = 0
        for above, index in zip([report[0], *report], report, strict=False):
            text, previous = texts[index], texts[above]
            since_headline = 0 if index in finding.headlines else since_headline + bool(text)
            is_underline = _UNDERLINE.match(text) and not (minor(text) and lexicon.is_a_difference(text))
            if is_underline and (_SOURCE.match(previous) or not self._frames.is_frame(previous)):
                if _SOURCE.match(text) or not minor(previous):
                    roles[above] = EVIDENCE
                roles[index] = MINOR if _DECORATION.match(text) else EVIDENCE
            elif _DECORATION.match(text) or index in self._noise:
                roles[index] = MINOR
            elif headline(text) or detail(text) or _POINTED.match(text):
                roles[index] = EVIDENCE
                if _POINTED.match(text) and _SOURCE.match(previous):
                    roles[above] = CONTEXT
            elif minor(text):
                roles[index] = MINOR
            elif self._is_value(above, index) or (detail(previous) and previous.endswith(_AWAITS_ITS_VALUE)):
                roles[index] = EVIDENCE
            elif _SOURCE.match(text):
                roles[index] = MINOR if _NUMBERED.match(text) else CONTEXT
            elif index < min(finding.headlines[-1:], default=index) and index != finding.heading:
                roles[index] = PRINTED  # it led up to the complaint
            else:
                roles[index] = EVIDENCE if since_headline <= _NEAR else CONTEXT
        return roles

    def _by_frames(self, finding: Finding, report: list[int]) -> dict[int, str]:
        """The project's own frames, each with its source line. Those at the ends are evidence."""
        texts, rule = self._texts, finding.rule
        headline, detail, minor = map(finding.handler.test, (rule.headline, rule.detail, rule.minor))
        frames = [index for index in report if self._frames.is_frame(texts[index]) and not _SOURCE.match(texts[index])]
        frames = [index for index in frames if not (headline(texts[index]) or detail(texts[index]))]
        own = [index for index in frames if not self._frames.is_library(texts[index]) and not minor(texts[index])]
        distinct = list({texts[index].strip(): index for index in reversed(own)}.values())[::-1]
        innermost = distinct[::-1] if rule.innermost_last else distinct
        near = {*innermost[:_NEAR], *innermost[-1:], finding.place}
        for line in finding.headlines[:1] + finding.headlines[-1:]:
            near.update([index for index in own if index > line][:2], [index for index in own if index < line][-1:])
        roles: dict[int, str] = {}
        inside, is_a_frame, is_distinct, source = set(report), set(frames), set(distinct), []
        for index in report:
            if index not in is_a_frame:
                source.append(index)
                continue
            role = EVIDENCE if index in near else CONTEXT if index in is_distinct else MINOR
            roles |= dict.fromkeys(self._companions(index, inside), role)
            if rule.innermost_last:  # such a report may list a frame's source before its place
                roles |= self._pointed_at([line for line in source if not headline(texts[line])], role)
            roles[index], source = role, []
        return roles

    def _companions(self, frame: int, inside: set[int]) -> list[int]:
        """The source line under a frame, or the function's name above a bare path, with its thread's heading."""
        texts, depth = self._texts, indentation(self._texts[frame])
        below, above = frame + 1, frame - 1
        if below in inside and indentation(texts[below]) > depth and not self._frames.is_frame(texts[below]):
            return [] if _SOURCE.match(texts[below]) or _DECORATION.match(texts[below]) else [below]
        is_named_above = above in inside and indentation(texts[above]) < depth and _FUNCTION.match(texts[above])
        if not (is_named_above and _BARE_PATH.match(texts[frame])):
            return []
        return [above - 1, above] if above - 1 in inside and texts[above - 1].endswith(":") else [above]

    def _pointed_at(self, source: list[int], role: str) -> dict[int, str]:
        pointed = next((at for at, index in enumerate(source) if _POINTED.match(self._texts[index])), None)
        if pointed is None or role == MINOR:
            return dict.fromkeys([] if pointed is None else source, MINOR)
        lead = [
            index for index in source[max(0, pointed - 2 * _NEAR) : pointed] if self._texts[index].startswith("    ")
        ]
        return dict.fromkeys(lead, CONTEXT if role == EVIDENCE else MINOR) | {source[pointed]: role}


def is_pointed_at(text: str) -> bool:
    return _POINTED.match(text) is not None


def says_nothing(text: str) -> bool:
    return _DECORATION.match(text) is not None
