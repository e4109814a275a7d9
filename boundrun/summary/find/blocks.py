"""Finds the blocks that handlers declare."""

import re
from bisect import bisect_left
from itertools import compress, count, pairwise

from boundrun.summary.find.lines import Lines, indentation, matching
from boundrun.summary.rules import Block, Handler, Match

_LONGEST, _LONGEST_LEAD = 5000, 200  # lines of a block, below and above its heading
_FIELDS = ("name", "parent", "suite", "file", "line", "rule", "message", "severity")
_GUTTER = re.compile(r"\s*+>? *+\d* *[|│]")
_MILD = ("warn", "note", "info", "hint", "style", "help", "conv", "refac", "remark")


class Finding:
    """One block in the log."""

    def __init__(self, handler: Handler, rule: Block, heading: int, groups: dict[str, str]) -> None:
        self.handler, self.rule = handler, rule
        self.heading = heading
        self.indexes = [heading]
        self.under: int | None = None
        self.name = self.parent = self.file = self.line = self.code = self.message = ""
        self.severity = rule.severity
        self.headlines: list[int] = []
        self.place: int | None = None  # the line that gives the place in the project's own code
        self.count = 1
        self.home = ""  # the file that the tool itself lists it under, which a deeper place does not replace
        self.suite = ""  # the package or program within which a test's name is unique
        self.values: list[int] = []  # the lines that give what was compared
        self.family = b""  # of a line that only the generic rules know: its constant words
        self.learn(groups)

    def learn(self, groups: dict[str, str]) -> None:
        """Take from a match's groups what is not known yet."""
        self.name = self.name or groups.get("name", "")
        self.suite = self.suite or groups.get("suite", "")
        self.parent = self.parent or groups.get("parent", "")
        self.code = self.code or groups.get("rule", "")
        self.message = self.message or groups.get("message", "")
        self.file = self.file or groups.get("file", "")
        self.line = self.line or groups.get("line", "")
        if word := groups.get("severity", "").lower():
            mild = word.startswith(_MILD) or word in ("w", "c", "r", "i", "⚠", "!")
            self.severity = "warning" if mild else "error"


def groups_of(match: Match | None) -> dict[str, str]:
    """A pattern's alternatives may repeat a group by numbering it, as in `name2`."""
    found = match.groupdict().items() if match else ()
    return {name: text.strip() for key, text in found if text and (name := key.rstrip("0123456789")) in _FIELDS}


def suites_of(lines: Lines, handler: Handler) -> dict[int, str]:
    """For each line, the suite that the next totals in its stream name. Empty if the tool's totals name none."""
    if "<suite>" not in handler.totals:
        return {}
    totals = handler.test(handler.totals)
    named = {index: groups_of(totals(lines.texts[index])).get("suite", "") for index in lines.where(totals)}
    suites, current = {}, dict[str | None, str]()
    for index in reversed(range(max(named, default=-1) + 1)):
        stream = lines.streams.get(index)
        if index in named:
            current[stream] = named[index]
        suites[index] = current.get(stream, "")
    return suites


class Finder:
    """Lets one handler after another claim lines. What an earlier one has claimed, a later one leaves alone."""

    def __init__(self, lines: Lines, fences: set[int]) -> None:
        self._order = lines.by_stream()
        self._texts = [lines.texts[index] for index in self._order]
        self._distinct = lines.distinct
        self._position = dict(zip(self._order, count()))
        self._taken: set[int] = set()
        self._fences = {self._position[index] for index in fences}
        self._breaks: set[int] = set()
        if lines.streams or not lines.complete:
            places = [(lines.streams.get(index), lines.numbers[index] - index) for index in self._order]
            changes = compress(count(1), map(tuple.__ne__, places, places[1:]))
            self._breaks = {at for at in changes if (self._texts[at] and self._texts[at - 1]) or not lines.complete}

    def find(self, handler: Handler) -> list[Finding]:
        starts: dict[int, tuple[Block, dict[str, str]]] = {}
        for rule in handler.blocks:
            for at, groups in self._starts(handler, rule):
                starts.setdefault(at, (rule, groups))
        # A failure's own text may quote a line that looks like a mere mention of one.
        stops = {at for at, (rule, _) in starts.items() if not rule.mention}
        verdicts = self._verdicts(handler, starts, stops)
        headings = {under: self._where(handler, under) for under in {rule.under for rule, _ in starts.values()}}
        findings, taken = [], set(self._taken)
        judged: dict[int, Finding] = {}
        for at in sorted(starts, key=lambda at: (starts[at][0].mention, at)):
            if at in taken:
                continue
            rule, groups = starts[at]
            finding = Finding(handler, rule, self._order[at], groups)
            span = range(self._beginning(finding, at, taken), self._ending(finding, at, stops, taken))
            taken.update(span)
            finding.indexes = self._order[span.start : span.stop]
            if above := bisect_left(headings[rule.under], at):
                finding.under = self._order[headings[rule.under][above - 1]]
                finding.learn(groups_of(handler.test(rule.under)(self._texts[headings[rule.under][above - 1]])))
            if rule.home:
                homes = filter(None, map(handler.test(rule.home), self._texts[span.start : span.stop]))
                finding.home = groups_of(next(homes, None)).get("file", "")
            if rule.scope:
                titles = map(handler.test(rule.scope), self._texts[span.start : at])
                finding.name = " › ".join([*filter(None, (groups_of(one).get("name") for one in titles)), finding.name])
            if finding.parent and finding.name:
                finding.name = f"{finding.parent} › {finding.name}"
            if at in verdicts:
                verdict, failed = verdicts[at]
                first = judged.setdefault(verdict, finding)
                if first is not finding:  # tests that run side by side speak in turns
                    first.indexes += finding.indexes
                    continue
                finding.under, finding.severity = self._order[verdict], finding.severity if failed else "noise"
            findings.append(finding)
        self._taken = taken
        for lower, upper in pairwise(reversed(findings)):
            if upper.rule.shared and upper.rule is lower.rule and upper.indexes == [lower.heading - 1]:
                upper.indexes += lower.indexes[1:]
        return findings

    def _verdicts(
        self, handler: Handler, starts: dict[int, tuple[Block, dict[str, str]]], stops: set[int]
    ) -> dict[int, tuple[int, bool]]:
        """For each start that waits for a verdict: where it is, and whether it is a failure. Drops those with none."""
        verdicts = {}
        for rule in (rule for rule in handler.blocks if rule.verdict):
            verdict = handler.test(rule.verdict)
            waiting = {at for at, (its_rule, _) in starts.items() if its_rule is rule}
            given = set(self._where(handler, rule.verdict)) if waiting else set()
            next_for: dict[str | None, tuple[int, bool] | None] = {}
            for at in sorted(waiting | given | self._fences, reverse=True):
                if at in self._fences and at not in waiting:  # past its totals, a name is another test's
                    next_for.clear()
                elif at not in waiting and (match := verdict(self._texts[at])):
                    said = match.groupdict()
                    # What a test that passed has printed is no block, and is judged like any other print.
                    next_for[groups_of(match).get("name")] = (
                        None if said.get("passed") else (at, bool(said.get("failed")))
                    )
                # A verdict that heads a failure of its own has the whole report under it.
                elif (found := next_for.get(starts[at][1].get("name"))) and not (found[1] and found[0] in stops):
                    verdicts[at] = found
                else:
                    del starts[at]
        return verdicts

    def _where(self, handler: Handler, pattern: str) -> list[int]:
        return matching(handler.test(pattern), self._texts, self._distinct) if pattern else []

    def _starts(self, handler: Handler, rule: Block) -> list[tuple[int, dict[str, str]]]:
        found = self._where(handler, rule.start)
        if found and rule.after:
            opened, closed = self._where(handler, rule.after), self._where(handler, rule.until)
            found = [at for at in found if _latest(opened, at) >= max(_latest(closed, at), 0)]
        if not found:
            return []
        start, then, texts = handler.test(rule.start), handler.test(rule.then), self._texts
        if not rule.then:
            return [(at, groups_of(start(texts[at]))) for at in found]
        pairs = [(at, then(texts[at + 1])) for at in found if at + 1 < len(texts)]
        return [(at, groups_of(second) | groups_of(start(texts[at]))) for at, second in pairs if second]

    def _beginning(self, finding: Finding, at: int, taken: set[int]) -> int:
        if not finding.rule.opens:
            return at
        opens = finding.handler.test(finding.rule.opens)
        for earlier in range(at - 1, max(at - _LONGEST_LEAD, 0) - 1, -1):
            is_barred = earlier in taken or earlier in self._fences
            if match := opens(self._texts[earlier]):
                return earlier + is_barred if groups_of(match).get("name", finding.name) == finding.name else at
            if is_barred:
                break
        return at

    def _ending(self, finding: Finding, at: int, stops: set[int], taken: set[int]) -> int:
        rule, texts = finding.rule, self._texts
        body, end, last = map(finding.handler.test, (rule.body, rule.end, rule.last))
        depth = indentation(texts[at])
        stop = at + 1 + bool(rule.then)
        if rule.mention and not rule.body:
            return stop
        for later in range(stop, min(len(texts), at + _LONGEST)):
            text = texts[later]
            if later in stops or later in taken or later in self._fences or later in self._breaks or end(text):
                break
            if not text:
                continue
            if last(text):
                return later + 1
            if rule.body:
                if not body(text):
                    break
            elif not (rule.end or rule.last) and indentation(text) <= depth and not _GUTTER.match(text):
                break
            stop = later + 1
        return stop


def _latest(positions: list[int], before: int) -> int:
    index = bisect_left(positions, before)
    return positions[index - 1] if index else -1
