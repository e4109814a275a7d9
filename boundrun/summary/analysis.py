"""Reads a log: which tools spoke, what failed, and what the other lines are."""

from __future__ import annotations

from itertools import count, filterfalse

from boundrun.base.text import fit
from boundrun.summary import alarms, causes
from boundrun.summary.baseline import KNOWN, familiar_lines
from boundrun.summary.evidence import Evidence
from boundrun.summary.excerpt import excerpt_of
from boundrun.summary.findings import Finder, Finding, suites_of, without_mentions, without_repeats
from boundrun.summary.frames import Frames
from boundrun.summary.generic import GENERIC, Loose
from boundrun.summary.lines import Lines
from boundrun.summary.rules import Handler
from boundrun.summary.steps import Steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from boundrun.summary.rules import Handlers

MOST_CAUSES = 50
FOCUS_BYTES = 600_000
_WORKERS = ("test", "lint", "build", "install")
_SEVERITY_ORDER = {"error": 0, "warning": 1, "change": 2, "content": 3}


class Analysis:
    def __init__(self, lines: Lines, exit: int | None, cut_short: bool) -> None:
        self.lines, self.exit, self.cut_short = lines, exit, cut_short
        self.notes: list[str] = []
        self.handlers: list[Handler] = []
        self.findings: list[Finding] = []
        self.steps = Steps(lines)
        # Each maps a line to the handler that says so.
        self.noise: dict[int, Handler] = {}
        self.totals: dict[int, Handler] = {}
        self.kept: dict[int, Handler] = {}
        self.claimed: dict[int, Finding] = {}
        self.familiar: dict[int, float] = {}  # lines that the last passing run printed too, and what they count
        self._taken_off: list[tuple[Handler, str, bool]] = []
        self._asked_for_content = False
        self.is_mixed = False  # content that was asked for stands beside a tool's run, from one script
        self.redacted = False
        self.uncounted_credentials = 0

    def read(self, handlers: Handlers, passing: Lines | None) -> None:
        lines = self.lines
        candidates = list(handlers.candidates("\n".join(lines.texts)))
        self._recognise(handlers, candidates)
        if passing:
            self._compare_with(passing)
        self._each(self._mark_lines)
        finder = Finder(lines, self.steps.fences | self.totals.keys())
        frames = Frames([handler.test(handler.library) for handler in self.handlers if handler.library])
        self.evidence = Evidence(lines.texts, frames, set(self.noise))
        self._each(lambda handler: self._find_blocks(handler, finder))
        self.weights = self.steps.weights()
        spoken_for = {*self.claimed, *self.noise, *self.totals, *self.kept, *(end for _, end in self.steps.failed)}
        self.loose = Loose(lines, list(filterfalse(spoken_for.__contains__, range(len(lines)))), frames, self.familiar)
        self.findings = list(filterfalse(self._is_old_news, self.findings))
        self._excuse_logged_traces()
        errors = [finding for finding in self.findings if finding.severity == "error"]
        self.failures = [finding for finding in errors if self.weights[finding.heading] == 1]
        self._weigh_the_command_line(handlers, [one for one in candidates if one.kind == "content"])
        self.alarms = self.loose.findings()
        unharmed = self.exit == 0 and not (errors or self.steps.failed or self.cut_short)
        self.passing = unharmed and (bool(self.totals) or self._is_quiet_build())
        self.causes = causes.group(sorted(self.findings + self.alarms, key=self._position), lines.texts)
        for cause in self.causes:
            cause.first = max(cause.members, key=lambda member: self.weights[member.heading])
            cause.weight = self.weights[cause.first.heading]
        self.causes.sort(key=self._rank)
        turns = {name: count() for name in {cause.first.handler.name for cause in self.causes}}
        turn = {cause: next(turns[cause.first.handler.name]) for cause in self.causes}
        # In a log of several tools, each has its first causes heard before any has all of its own.
        self.causes.sort(key=lambda cause: (*self._rank(cause)[:2], cause.first.handler is GENERIC, turn[cause] > 1))

    @property
    def is_content(self) -> bool:
        """Whether the output is the answer to what was asked, not a report on work."""
        if self._asked_for_content:
            return True
        if self.is_mixed or self.failures or self.is_pipeline:
            return False
        if not any(handler.kind == "content" for handler in self.handlers):
            return False
        content = sum(len(finding.indexes) for finding in self.findings if finding.severity == "content")
        # A runner that is known only from the command line has said nothing itself.
        others = [handler for handler in self.handlers if handler.kind != "content"]
        return content * 2 >= len(self.lines) or all(
            one.kind == "runner" and not any(map(one.test(one.signature), self.lines.texts)) for one in others
        )

    @property
    def is_pipeline(self) -> bool:
        return any(handler.kind == "ci" for handler in self.handlers)

    @property
    def is_recognised(self) -> bool:
        """Whether handlers account for the output well enough for a part of it to stand for the whole."""
        if self.is_content or self.is_mixed or not self.handlers:
            return False
        if any(finding.handler.kind != "runner" for finding in self.failures):
            return True
        texts = self.lines.texts
        return sum(len(texts[index]) for index in self.loose.indexes) * 2 < sum(map(len, texts)) or self.passing

    def logged_traces(self) -> list[Finding]:
        """Traces that a test runner outlived: it went on to its totals, so a test only printed them."""
        end = max((index for index, handler in self.totals.items() if handler.kind == "test"), default=-1)
        traces = [one for one in self.findings if one.handler.kind == "crash" and one.severity == "error"]
        return [trace for trace in traces if trace.heading < end]

    def _weigh_the_command_line(self, handlers: Handlers, readers: list[Handler]) -> None:
        """`cat test.log` is content whatever is in it. A report is a run if another command may have printed it."""
        if self._asked_for_content or not any(one in readers and handlers.is_asked_for(one) for one in self.handlers):
            return
        speakers = {*self.totals.values(), *(finding.handler for finding in self.failures)}
        share = handlers.share_of(readers) if any(one.kind in _WORKERS for one in speakers) else "all"
        self._asked_for_content, self.is_mixed = share == "all", share == "some"

    def _excuse_logged_traces(self) -> None:
        """They are warnings if the status, the totals and every other handler agree that nothing failed."""
        if self.exit != 0 or not (logged := self.logged_traces()):
            return
        alone = len(logged) == sum(finding.severity == "error" for finding in self.findings)
        if alone and all(alarms.level(self.lines.texts[index]) < alarms.WEAK for index in self.totals):
            for trace in logged:
                trace.severity = "warning"

    def _is_quiet_build(self) -> bool:
        """Some builds have no totals. One went through if handlers know nearly all of it, and the rest is calm."""
        kinds, texts = {handler.kind for handler in self.handlers}, self.lines.texts
        if not kinds or not kinds <= {"build", "runner"} or self.alarms:
            return False
        return sum(len(texts[index]) for index in self.loose.indexes) * 10 < sum(map(len, texts))

    def put_first(self, new: list[Finding]) -> None:
        """Failures that the last run did not have stand for their causes, and get their room first."""
        for finding in new:
            finding.is_new = True
        for cause in self.causes:
            cause.first = next((member for member in cause.members if member.is_new), cause.first)

    def listed_causes(self) -> list[causes.Cause]:
        """The causes that `--json` lists and `show --cause` counts."""
        return [cause for cause in self.causes if cause.severity in ("error", "warning")][:MOST_CAUSES]

    def range_of(self, cause: causes.Cause) -> list[int]:
        return [self.lines.numbers[end(cause.first.indexes)] for end in (min, max)]

    def cause_list(self) -> list[dict[str, Any]]:
        texts, listed = self.lines.texts, []
        for cause in self.listed_causes():
            first = cause.first
            if first.handler is GENERIC:
                self.evidence.identify(first)
            said = causes.statement(first, texts).split("\n")[0] if first.name else ""
            is_last = first.rule.innermost_last or causes.ends_in_its_complaint(first, texts)
            headline = texts[first.headlines[-1 if is_last else 0]] if first.headlines else ""
            listed.append(
                {
                    "headline": fit(headline.strip() or said or texts[first.heading].strip(), 300),
                    "count": cause.count,
                    "severity": cause.severity,
                    "name": fit(first.name, 300) or None,
                    "rule": first.code or None,
                    "file": first.file or None,
                    "line": int(first.line) if first.line.isdecimal() else None,
                    "range": self.range_of(cause),
                    "handler": first.handler.name,
                }
            )
        return listed

    def _recognise(self, handlers: Handlers, order: list[Handler]) -> None:
        """Prefixes come off one after another, since a CI service may wrap a task runner that wraps a tool."""
        lines = self.lines
        waiting = list(order)

        def fits(handler: Handler) -> bool:
            signature = handler.test(handler.signature)
            return handlers.is_asked_for(handler) or any(map(signature, lines.distinct))

        def unwrap(handler: Handler) -> None:
            if (handler.prefix or handler.label) and handler in waiting and fits(handler):
                waiting.remove(handler)
                for pattern, shown in ((handler.label, True), (handler.prefix, False)):
                    if pattern:
                        lines.take_off(handler.test(pattern), shown)
                        self._taken_off.append((handler, pattern, shown))

        def confirm(handler: Handler) -> None:
            if handler in waiting and not fits(handler):
                self.handlers.remove(handler)

        self.handlers = order[::-1]
        while True:
            before = len(waiting)
            self._each(unwrap)
            if len(waiting) == before:
                break
        self.handlers.reverse()
        self._each(confirm)

    def _compare_with(self, passing: Lines) -> None:
        for handler, pattern, shown in self._taken_off:
            passing.take_off(handler.test(pattern), shown)
        self.familiar = familiar_lines(self.lines.texts, passing.texts)

    def _is_old_news(self, finding: Finding) -> bool:
        """A trace that a passing run logged as well. What a test runner or a compiler calls an error always counts."""
        logged = finding.handler.kind in ("crash", "content") and finding.severity == "error"
        return logged and all(self.familiar.get(index) == KNOWN for index in (finding.heading, *finding.headlines))

    def _each(self, action: Callable[[Handler], None]) -> None:
        """A handler that breaks is dropped, and the others go on."""
        for handler in list(self.handlers):
            try:
                action(handler)
            except Exception as error:
                self.handlers.remove(handler)
                self.notes.append(f"handler {handler.name} was left out: {error}")

    def _mark_lines(self, handler: Handler) -> None:
        self.steps.read(handler)
        if handler.answer and not self.is_pipeline and self.lines.where(handler.test(handler.answer)):
            self._asked_for_content = True
            return
        for pattern, marks in ((handler.noise, self.noise), (handler.totals, self.totals), (handler.keep, self.kept)):
            if pattern:
                marks |= dict.fromkeys(self.lines.where(handler.test(pattern)), handler)

    def _find_blocks(self, handler: Handler, finder: Finder) -> None:
        found, suites = finder.find(handler), suites_of(self.lines, handler)
        for finding in found:
            finding.suite = suites.get(finding.heading, "") if finding.name else ""
        distinct = without_mentions([finding for finding in found if finding.severity != "noise"])
        for finding in distinct:
            self.evidence.identify(finding)
            finding.count += self.lines.repeats.get(self.lines.numbers[finding.heading], 0)
        self.findings += without_repeats(distinct, self.lines.texts)
        for finding in found:
            self.claimed |= dict.fromkeys(finding.indexes, finding)
            if finding.under is not None:
                self.claimed.setdefault(finding.under, finding)

    @staticmethod
    def _position(finding: Finding) -> int:
        return finding.heading

    def _rank(self, cause: causes.Cause) -> tuple[float, ...]:
        """In the failed step, errors before warnings, what handlers know before guesses, and rare before frequent."""
        first = cause.first
        sureness = 2 if first.handler is GENERIC else first.handler.kind == "runner" or first.rule.mention
        rarity = cause.count if first.code or cause.severity == "warning" else 0
        return (-cause.weight, _SEVERITY_ORDER[cause.severity], sureness, rarity, first.heading)


def analyse(
    chunks: Iterable[bytes],
    handlers: Handlers,
    *,
    exit: int | None,
    cut_short: bool = False,
    redact: bool = False,
    baseline: Iterable[bytes] | None = None,
) -> Analysis:
    """`baseline` is the output of a run of the same command that passed."""
    excerpt = excerpt_of(chunks, redact)
    if excerpt.size > FOCUS_BYTES and len(excerpt.texts) == excerpt.total:
        from boundrun.summary.focus import focused

        excerpt = focused(excerpt, handlers.services("\n".join(excerpt.texts)))
    analysis = Analysis(Lines(excerpt), exit, cut_short)
    analysis.redacted, analysis.uncounted_credentials = redact, excerpt.uncounted_credentials
    if excerpt.thin_from:
        analysis.notes.append(
            f"lines {excerpt.thin_from}-{excerpt.thin_to} were searched only for plain errors and common credentials"
        )
    if excerpt.is_focused:
        analysis.notes.append("of this large log, the failed steps' ends were analysed in full and the rest was sifted")
    analysis.read(handlers, None if baseline is None else Lines(excerpt_of(baseline, redact)))
    return analysis
