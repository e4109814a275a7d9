"""What became of each failure between two runs."""

from __future__ import annotations

from boundrun.history.failures import Failure, Snapshot, mark
from boundrun.summary.generic import GENERIC

FATES = ("fixed", "new", "changed", "unchanged", "not_reached")


class Comparison:
    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self.fixed: list[Failure] = []
        self.new: list[Failure] = []
        self.changed: list[Failure] = []
        self.unchanged: list[Failure] = []
        self.not_reached: list[Failure] = []
        self.still_unreached: list[Failure] = []  # from before `before`, which did not get to them either
        earlier: dict[tuple[str, str, str], dict[int, list[Failure]]] = {}
        for failure in before.unreached + before.failures:
            earlier.setdefault(failure.identity, {}).setdefault(failure.detail, []).append(failure)
        # A file may break one rule many times, so equal ones are paired off before any counts as changed.
        others = []
        for failure in after.failures:
            if _take(earlier.get(failure.identity, {}), failure.detail):
                self.unchanged.append(failure)
            else:
                others.append(failure)
        for failure in others:
            alike = earlier.get(failure.identity, {})
            (self.changed if _take(alike, next(iter(alike), 0)) else self.new).append(failure)
        gone = {failure for by_detail in earlier.values() for alike in by_detail.values() for failure in alike}
        reach = _Reach(before, after, self.new)
        for failure in filter(gone.__contains__, before.failures):
            (self.fixed if reach.shows_fixed(failure) else self.not_reached).append(failure)
        self.still_unreached = [one for one in before.unreached if one in gone and not reach.shows_fixed(one)]

    def counts(self) -> str:
        counted = [f"{len(found)} {fate.replace('_', ' ')}" for fate in FATES if (found := getattr(self, fate))]
        return ", ".join(counted) or "no failures"


def _take(by_detail: dict[int, list[Failure]], detail: int) -> bool:
    if detail not in by_detail:
        return False
    by_detail[detail].pop()
    if not by_detail[detail]:
        del by_detail[detail]
    return True


class _Reach:
    """Whether the later run got far enough for a failure's absence to mean something."""

    def __init__(self, before: Snapshot, after: Snapshot, new: list[Failure]) -> None:
        self._before, self._after = before, after
        self._failing = {(failure.tool, failure.file) for failure in after.failures}
        self._failing_tools = {failure.tool for failure in after.failures}
        self._passes = {tool: set(marks) for tool, marks in after.passes.items()}
        self._unparsed = {failure.file for failure in new if failure.hides_others}
        self._newly_broken = any(after.kinds.get(failure.tool) in ("build", "crash") for failure in new)

    def shows_fixed(self, failure: Failure) -> bool:
        before, after, tool = self._before, self._after, failure.tool
        passed = after.exit == 0 and not after.failures
        if after.cut_short or tool in after.stopped or failure.file in self._unparsed:
            return False
        if tool == GENERIC.name or not after.complete:
            return passed
        if failure.suite and failure.suite not in after.suites.get(tool, ()):
            return False
        if failure.suite and tool in self._passes:
            return mark(failure.suite, failure.key) in self._passes[tool]
        if before.kinds.get(tool) == "test":
            # Fewer tests ran: this one may be among those that were skipped, deleted or never loaded.
            fewer = after.tests_run.get(tool, 0) < before.tests_run.get(tool, 0)
            return not fewer and (passed or (tool in after.concluded and not self._newly_broken))
        if passed or tool in after.concluded or (tool, failure.file) in self._failing:
            return True
        if tool in self._failing_tools:
            return before.kinds.get(tool) != "crash" and not after.in_steps
        # The tool is silent now. Tests that ran to their totals show that the build before them went through.
        tests_ran = any(after.tests_run.get(name) or self._ran_uncounted(name) for name in after.concluded)
        return tests_ran and before.kinds.get(tool) in ("build", "crash") and not before.tests_run

    def _ran_uncounted(self, tool: str) -> bool:
        """Where the totals give no number, a failing test shows that tests ran."""
        after = self._after
        return after.kinds.get(tool) == "test" and tool in self._failing_tools and tool not in after.stopped
