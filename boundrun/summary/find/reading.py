"""A log as it was read: which tools spoke, what failed, and what kind of output it is."""

from bisect import bisect_left
from itertools import count, filterfalse
from typing import Any

from boundrun.base.text import fit
from boundrun.summary import lexicon
from boundrun.summary.find.blocks import Finding
from boundrun.summary.find.causes import Cause, group, headline_of
from boundrun.summary.find.frames import place_in
from boundrun.summary.find.lines import Lines
from boundrun.summary.find.loose import Loose, without_titles
from boundrun.summary.find.tools import Tools
from boundrun.summary.rules import Handlers
from boundrun.summary.scan.excerpt import Excerpt

MOST_CAUSES = 50  # that --json lists
_LISTED_BYTES = 300
_WORKERS = ("test", "lint", "build", "install")
_SEVERITIES = ("error", "warning", "change", "content")
_AFTER_A_CRASH = 50  # lines that what ran the program may still print
_QUIET_BUILD_SHARE = 0.1  # of a build with no totals that may be unknown, for it to count as gone through


class Reading:
    def __init__(self, excerpt: Excerpt, handlers: Handlers, exit: int | None, cut_short: bool) -> None:
        self.exit, self.cut_short, self.generic = exit, cut_short, handlers.generic
        self.lines = lines = Lines(excerpt)
        self.tools = tools = Tools(lines, handlers)
        self.in_failed_step = tools.steps.inside()
        spoken_for = {*tools.claimed, *tools.noise, *tools.totals, *tools.kept, *(end for _, end in tools.steps.failed)}
        unclaimed = list(filterfalse(spoken_for.__contains__, range(len(lines))))
        has_tests = any(handler.kind == "test" for handler in tools.handlers)
        self.loose = Loose(lines, without_titles(lines.texts, unclaimed) if has_tests else unclaimed)
        self.alarms = self.loose.alarms(self.generic)
        for alarm in self.alarms:
            if len(alarm.indexes) > 1:
                tools.parts.identify(alarm)
        self.logged = self._logged_traces()
        errors = [one for one in tools.findings if one.severity == "error" and one not in self.logged]
        self.failures = [finding for finding in errors if self.in_failed_step[finding.heading]]
        self.is_explained = any(map(self._explains, self.failures))
        self.unknown_share = sum(map(len, self.loose.texts)) / max(sum(map(len, lines.texts)), 1)
        is_unharmed = exit == 0 and not (errors or tools.steps.failed or cut_short)
        self.is_passing = is_unharmed and (bool(tools.totals) or self._is_quiet_build())
        is_asked_for, self.is_mixed = self._share_of_content(handlers)
        self.is_content = is_asked_for or self._looks_like_content()
        self.causes = self._causes()

    @property
    def is_recognised(self) -> bool:
        """Whether handlers account for the output well enough for a part of it to stand for the whole."""
        if self.is_content or self.is_mixed or not self.tools.handlers:
            return False
        return self.is_explained or self.is_passing or self.unknown_share < 1 / 2

    def _explains(self, failure: Finding) -> bool:
        """A program that went on for long after a trace did not end by it."""
        if failure.handler.kind != "crash":
            return failure.handler.kind != "runner"
        after = len(self.loose.indexes) - bisect_left(self.loose.indexes, failure.heading)
        return after <= _AFTER_A_CRASH or self.tools.is_pipeline

    def _logged_traces(self) -> set[Finding]:
        """Traces that a test runner outlived and does not blame: a test only printed them."""
        tools = self.tools
        end = max((index for index, handler in tools.totals.items() if handler.kind == "test"), default=-1)
        errors = [one for one in tools.findings if one.severity == "error"]
        traces = {one for one in errors if one.handler.kind == "crash" and one.heading < end}
        if blamed := {one.heading for one in errors if one.handler.kind == "test" and one.name}:
            if any(self.lines.where(one.test(one.stopped)) for one in tools.handlers if one.stopped):
                return set()
            # A trace is a failing test's own if the runner's last word before it blamed that test.
            said = sorted([-1, *blamed, *(index for index, one in tools.noise.items() if one.kind == "test")])
            return {one for one in traces if said[bisect_left(said, one.heading) - 1] not in blamed}
        is_calm = all(lexicon.level(self.lines.texts[index]) < lexicon.WEAK for index in tools.totals)
        if self.exit == 0 and is_calm and len(traces) == len(errors):
            for trace in traces:
                trace.severity = "warning"
        return set()

    def _is_quiet_build(self) -> bool:
        kinds = {handler.kind for handler in self.tools.handlers}
        return (
            bool(kinds) and kinds <= {"build", "runner"} and not self.alarms and self.unknown_share < _QUIET_BUILD_SHARE
        )

    def _share_of_content(self, handlers: Handlers) -> tuple[bool, bool]:
        """Whether the command line asks for content alone, or for content beside a run.

        `cat test.log` is content whatever is in it. A report is a run if another command may have printed it.
        """
        tools = self.tools
        readers = [one for one in tools.candidates if one.kind == "content"]
        if tools.has_answer or not any(one in readers and handlers.is_asked_for(one) for one in tools.handlers):
            return tools.has_answer, False
        speakers = {*tools.totals.values(), *(finding.handler for finding in self.failures)}
        share = handlers.share_of(readers) if any(one.kind in _WORKERS for one in speakers) else "all"
        return share == "all", share == "some"

    def _looks_like_content(self) -> bool:
        tools = self.tools
        others = [handler for handler in tools.handlers if handler.kind != "content"]
        if self.is_mixed or self.failures or tools.is_pipeline or len(others) == len(tools.handlers):
            return False
        content = sum(len(finding.indexes) for finding in tools.findings if finding.severity == "content")
        # A runner that is known only from the command line has said nothing itself.
        return content * 2 >= len(self.lines) or all(
            one.kind == "runner" and not self.lines.where(one.test(one.signature)) for one in others
        )

    def _causes(self) -> list[Cause]:
        """In the failed step first; errors before warnings; what handlers know before guesses; rare before frequent."""
        findings = sorted(self.tools.findings + self.alarms, key=lambda finding: finding.heading)
        causes = group(findings, self.lines.texts)
        for cause in causes:
            cause.first = max(cause.members, key=lambda member: self.in_failed_step[member.heading])

        def standing(cause: Cause) -> tuple[bool, int, bool, bool]:
            first = cause.first
            is_aside = not self.in_failed_step[first.heading]
            return is_aside, _SEVERITIES.index(cause.severity), first.handler is self.generic, first in self.logged

        def sureness(cause: Cause) -> tuple[bool, int]:
            is_hearsay = cause.first.handler.kind == "runner" or cause.first.rule.mention
            return is_hearsay, cause.count if cause.first.code or cause.severity == "warning" else 0

        causes.sort(key=lambda cause: (standing(cause), sureness(cause)))
        turns = {handler: count() for handler in {cause.first.handler for cause in causes}}
        turn = {cause: next(turns[cause.first.handler]) for cause in causes}
        # In a log of several tools, each has its first causes heard before any has all of its own.
        return sorted(causes, key=lambda cause: (standing(cause), turn[cause] > 1))

    def listed_causes(self) -> list[Cause]:
        """Those that `show --causes` numbers. `--json` lists the first MOST_CAUSES."""
        return [cause for cause in self.causes if cause.severity in ("error", "warning")]

    def range_of(self, finding: Finding) -> list[int]:
        return [self.lines.numbers[end(finding.indexes)] for end in (min, max)]

    def described(self, cause: Cause) -> dict[str, Any]:
        first, texts = cause.first, self.lines.texts
        file, line = (first.file, first.line) if first.file else place_in(texts[first.heading]) or ("", "")
        is_placed = bool(first.file) or (first.handler is self.generic and not self.tools.frames.is_library(file))
        return {
            "headline": fit(headline_of(first, texts), _LISTED_BYTES),
            "count": cause.count,
            "severity": cause.severity,
            "name": fit(first.name, _LISTED_BYTES) or None,
            "rule": first.code or None,
            "file": file if is_placed and file else None,
            "line": int(line) if is_placed and line.isdecimal() else None,
            "range": self.range_of(first),
            "handler": first.handler.name,
        }

    def cause_list(self) -> list[dict[str, Any]]:
        return list(map(self.described, self.listed_causes()[:MOST_CAUSES]))
