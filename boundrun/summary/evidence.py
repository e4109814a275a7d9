"""Ranks the lines inside a block by how much a reader needs them."""

from __future__ import annotations

import re
from collections import Counter

from boundrun.summary import alarms
from boundrun.summary.findings import Finding, groups_of, indentation
from boundrun.summary.frames import Frames, is_frame, place_in

CORE, EVIDENCE, CONTEXT, OUTPUT, MINOR = range(5)

_VALUE = re.compile(
    r"(?i)\W{0,8}(?:expected|actual|received|got|want(?:ed)?|left|right|have|but (?:was|got)|which is|found|help|hint"
    r"|did you mean|reason)\b"
)
_DIFFERENCE = re.compile(r"(?:E\s)?\s*(?:[-+](?![-+]{2})|\d+ +[-+] )")
_POINTED = re.compile(r"\s*(?:>+ *\d+ *[|│┃]|>\s)")
_SOURCE = re.compile(r"\s*+\d* *[|│┃╵]")
_UNDERLINE = re.compile(r"[\s|│┃╵·]*(?:[~^]|-+ \w|─{2})")
# An empty list or string has no letter either, but it is a value.
_DECORATION = re.compile(r"""(?![\s+-]*(?:\[\]|\{\}|\(\)|''|"")$)[\W_]*$|E[\s?^+~-]*$""")
_AWAITS_ITS_VALUE = (":", ": |", ": |-", ": >", ": >-")
_DIGITS = str.maketrans("", "", "0123456789")
_FRAMES_NEAR = 3
_LINES_NEAR = 3
_ALIKE = 4
_LONG_REPORT = 60


class Evidence:
    def __init__(self, texts: list[str], frames: Frames, noise: set[int]) -> None:
        self._texts, self._frames, self._noise = texts, frames, noise

    def identify(self, finding: Finding) -> None:
        """Find the block's headlines and its place."""
        finding.home = finding.home or finding.file
        if len(finding.indexes) == 1 and finding.file:
            finding.headlines = [finding.heading]
            return
        report = self._report(finding)
        finding.headlines = self._headlines(finding, report)
        if finding.severity == "content":
            return
        if finding.rule.then and finding.line and not place_in(self._texts[finding.heading]):
            finding.place = finding.indexes[finding.indexes.index(finding.heading) + 1]
        if not finding.line or (finding.file and self._frames.is_library(finding.file)):
            self._locate(finding, report)

    def ranks(self, finding: Finding) -> dict[int, int]:
        """A rank for each line that is worth showing at all, in the order in which to take them."""
        texts, report = self._texts, self._report(finding)
        ranks = dict.fromkeys(self.core(finding), CORE)
        if finding.severity == "content":
            detail = finding.handler.test(finding.rule.detail or ".")
            minor = finding.handler.test(finding.rule.minor)
            rest = [index for index in report if index not in ranks and not minor(texts[index])]
            return ranks | {index: EVIDENCE if detail(texts[index]) else CONTEXT for index in rest}
        proposed = self._by_look(finding, report) | self._by_frames(finding, report)
        proposed |= dict.fromkeys(finding.headlines, EVIDENCE)
        first = self._differences(report, proposed) if len(report) > _LONG_REPORT else {}
        proposed |= first
        alike: Counter[str] = Counter()
        for index, rank in sorted(proposed.items(), key=lambda item: (item[1], item[0] not in first, item[0])):
            shape = texts[index].translate(_DIGITS)
            alike[shape] += 1
            if index not in ranks and rank < MINOR and alike[shape] <= _ALIKE:
                ranks[index] = rank
        printed = [index for index in finding.indexes[len(report) :] if texts[index]]
        alarming = [index for index in printed[-300:] if alarms.level(texts[index]) >= alarms.WEAK]
        distinct = {texts[index].translate(_DIGITS): index for index in [*printed[-4:], *alarming]}
        return ranks | {index: OUTPUT for index in [*printed[:1], *reversed(distinct.values())] if index not in ranks}

    def _differences(self, report: list[int], proposed: dict[int, int]) -> dict[int, int]:
        """In a long comparison, the lines that differ and the keys that they lie under go before all that is equal."""
        texts, found = self._texts, {}
        differing = [at for at, index in enumerate(report) if _DIFFERENCE.match(texts[index])]
        for at in [at for at in differing if proposed.get(report[at]) == EVIDENCE][: 2 * _ALIKE]:
            found[report[at]], depth = EVIDENCE, _depth(texts[report[at]])
            for index in reversed(report[max(at - _LONG_REPORT, 0) : at]):
                if texts[index].endswith(("{", "[")) and ":" in texts[index] and _depth(texts[index]) < depth:
                    found[index], depth = EVIDENCE, _depth(texts[index])
        pointed = [index for index in report if proposed.get(index) == EVIDENCE and _POINTED.match(texts[index])]
        return found and found | dict.fromkeys(pointed, EVIDENCE)

    def core(self, finding: Finding) -> list[int]:
        """What stands alone: the heading, the first and last headline of a chain, and the place."""
        ends = finding.headlines[:1] + finding.headlines[-1:]
        lines = [finding.under, finding.heading, *ends, finding.place]
        return list(dict.fromkeys(index for index in lines if index is not None))

    def _report(self, finding: Finding) -> list[int]:
        """The block up to where the test's own output starts."""
        if finding.rule.output:
            output = finding.handler.test(finding.rule.output)
            for position, index in enumerate(finding.indexes):
                if index > finding.heading and output(self._texts[index]):
                    return finding.indexes[:position]
        return finding.indexes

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
        inner = [index for index in report[:200] if index != finding.heading and not _DECORATION.match(texts[index])]
        inner = [index for index in inner if index not in self._noise and not _SOURCE.match(texts[index])]
        alarming = (index for index in inner[:12] if alarms.level(texts[index]) >= alarms.WEAK)
        said = (index for index in inner if not is_frame(texts[index]))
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

    def _by_look(self, finding: Finding, report: list[int]) -> dict[int, int]:
        texts, rule = self._texts, finding.rule
        headline, detail, minor = map(finding.handler.test, (rule.headline, rule.detail, rule.minor))
        ranks: dict[int, int] = {}
        since_headline = 0
        for previous, index in zip([report[0], *report], report, strict=False):
            text = texts[index]
            since_headline = 0 if index in finding.headlines else since_headline + bool(text)
            is_underline = _UNDERLINE.match(text) and not (minor(text) and _DIFFERENCE.match(text))
            if is_underline and (_SOURCE.match(texts[previous]) or not is_frame(texts[previous])):
                if _SOURCE.match(text) or not minor(texts[previous]):
                    ranks[previous] = EVIDENCE
                ranks[index] = MINOR if _DECORATION.match(text) else EVIDENCE
            elif _DECORATION.match(text) or index in self._noise:
                ranks[index] = MINOR
            elif headline(text) or detail(text) or _POINTED.match(text):
                ranks[index] = EVIDENCE
                if _POINTED.match(text) and _SOURCE.match(texts[previous]):
                    ranks[previous] = CONTEXT
            elif minor(text):
                ranks[index] = MINOR
            elif states_a_value(text) or _is_value_under(texts[previous], text, bool(detail(texts[previous]))):
                ranks[index] = EVIDENCE
            elif _SOURCE.match(text):
                ranks[index] = MINOR if re.match(r"\s*\d", text) else CONTEXT
            else:
                ranks[index] = EVIDENCE if since_headline <= _LINES_NEAR else CONTEXT
        return ranks

    def _by_frames(self, finding: Finding, report: list[int]) -> dict[int, int]:
        """The project's own frames, the innermost first, each with its source line. None of a library's."""
        texts, rule = self._texts, finding.rule
        headline, detail, minor = map(finding.handler.test, (rule.headline, rule.detail, rule.minor))
        frames = [index for index in report if is_frame(texts[index]) and not _SOURCE.match(texts[index])]
        frames = [index for index in frames if not (headline(texts[index]) or detail(texts[index]))]
        own = [index for index in frames if not self._frames.is_library(texts[index]) and not minor(texts[index])]
        distinct = list({texts[index].strip(): index for index in reversed(own)}.values())[::-1]
        innermost = distinct[::-1] if rule.innermost_last else distinct
        near = {*innermost[:_FRAMES_NEAR], *innermost[-1:], finding.place}
        for line in finding.headlines[:1] + finding.headlines[-1:]:
            near.update([index for index in own if index > line][:2], [index for index in own if index < line][-1:])
        ranks: dict[int, int] = {}
        inside, is_a_frame, source = set(report), set(frames), []
        for index in report:
            if index not in is_a_frame:
                source.append(index)
                continue
            rank = EVIDENCE if index in near else CONTEXT if index in distinct else MINOR
            for companion in self._companions(index, inside):
                ranks[companion] = rank
            if rule.innermost_last:  # such a report may list a frame's source before its place
                ranks |= self._pointed_at([line for line in source if not headline(texts[line])], rank)
            ranks[index], source = rank, []
        return ranks

    def _companions(self, frame: int, inside: set[int]) -> list[int]:
        """The source line under a frame, or the function's name above a bare path."""
        texts, depth = self._texts, indentation(self._texts[frame])
        below, above = frame + 1, frame - 1
        if below in inside and indentation(texts[below]) > depth and not is_frame(texts[below]):
            return [] if _SOURCE.match(texts[below]) or _DECORATION.match(texts[below]) else [below]
        bare = re.fullmatch(r"\s+(?:at )?[\w./@+-]+:\d+(?::\d+| \+0x\w+)?", texts[frame])
        if (
            bare
            and above in inside
            and indentation(texts[above]) < depth
            and re.search(r"::|\)$|^created", texts[above])
        ):
            return [above]
        return []

    def _pointed_at(self, source: list[int], rank: int) -> dict[int, int]:
        for position, index in enumerate(source):
            if _POINTED.match(self._texts[index]):
                if rank == MINOR:
                    return dict.fromkeys(source, MINOR)
                lead = [line for line in source[max(0, position - 5) : position] if indentation(self._texts[line]) > 3]
                return dict.fromkeys(lead, CONTEXT if rank == EVIDENCE else MINOR) | {index: rank}
        return {}


def _depth(text: str) -> int:
    return len(text) - len(text.removeprefix("E").lstrip(" +-"))


def _is_value_under(label: str, text: str, is_detail: bool) -> bool:
    """As in a doctest or in YAML, where `Got:` has a line to itself."""
    is_under = label.endswith(_AWAITS_ITS_VALUE) and indentation(text) > indentation(label)
    return is_under and (is_detail or bool(_VALUE.match(label)))


def states_a_value(text: str) -> bool:
    return bool(_VALUE.match(text) or _DIFFERENCE.match(text))


def looks_like_evidence(text: str) -> bool:
    return states_a_value(text) or _POINTED.match(text) is not None
