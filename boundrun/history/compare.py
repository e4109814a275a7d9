"""What became of each failure between what was known and a new run."""

from __future__ import annotations

from collections import Counter

from boundrun.history.failures import GENERIC, Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.history.snapshot import Fresh, Snapshot

FATES = ("fixed", "new", "changed", "unchanged", "not_reached")


class Comparison:
    """`tests` are the known failing ones. Other failures are compared only with `before`, a run of the same command."""

    def __init__(self, tests: list[Failure], before: Snapshot | None, after: Fresh) -> None:
        self.fixed: list[Failure] = []
        self.new: list[Failure] = []
        self.changed: list[Failure] = []
        self.unchanged: list[Failure] = []
        self.not_reached: list[Failure] = []
        self.not_tried: list[Failure] = []  # those of `not_reached` that the command did not ask for
        self.still_open: list[Failure] = []  # all that are neither seen again nor shown to be fixed
        self.earlier: dict[Failure, Failure] = {}  # of each that is seen again

        others = [one for one in (before.unreached + before.failures if before else ()) if not one.is_test]
        gone = self._pair_off(tests + others, after.snapshot.failures)
        known = Counter(test.tool for test in tests)
        reach = _Reach(before, after.snapshot, self.new) if before else None
        recent = {one.identity for one in (before.failures if before else ())}
        for failure in gone:
            trial = after.trials.get(failure.tool) if failure.is_test else None
            if trial.shows_passing(failure, known[failure.tool]) if trial else reach and reach.shows_fixed(failure):
                self.fixed += [failure] * (failure.is_test or failure.identity in recent)
                continue
            self.still_open += [failure] * (not (trial and trial.is_gone(failure)))
            if trial or failure.identity in recent:
                self.not_reached.append(failure)
                self.not_tried += [failure] * bool(trial and not trial.asks_for(failure))

    def _pair_off(self, earlier: list[Failure], now: list[Failure]) -> list[Failure]:
        """Returns those that are gone. A file may break one rule many times, so equal ones are paired first."""
        _lend_places(earlier, now)
        _lend_places(now, earlier)
        waiting: dict[tuple[str, str, str], dict[int, list[Failure]]] = {}
        for failure in earlier:
            waiting.setdefault(failure.identity, {}).setdefault(failure.detail, []).append(failure)
        others: list[Failure] = []
        for failure in now:
            (self.unchanged if self._take(failure, waiting, failure.detail) else others).append(failure)
        for failure in others:
            any_detail = next(iter(waiting.get(failure.identity, ())), 0)
            (self.changed if self._take(failure, waiting, any_detail) else self.new).append(failure)
        taken = set(self.earlier.values())
        return [failure for failure in earlier if failure not in taken]

    def _take(
        self, failure: Failure, waiting: dict[tuple[str, str, str], dict[int, list[Failure]]], detail: int
    ) -> bool:
        by_detail = waiting.get(failure.identity, {})
        if detail not in by_detail:
            return False
        self.earlier[failure] = by_detail[detail].pop()
        if not by_detail[detail]:
            del by_detail[detail]
        return True

    def counts(self) -> str:
        numbers = {fate.replace("_", " "): len(getattr(self, fate)) for fate in FATES}
        numbers["not reached"] -= len(self.not_tried)
        numbers[f"known failure{'s' * (len(self.not_tried) > 1)} not tried"] = len(self.not_tried)
        return ", ".join(f"{number} {words}" for words, number in numbers.items() if number) or "no failures"


def _lend_places(placed: list[Failure], others: list[Failure]) -> None:
    """A runner's quiet mode may not say which file or package a test is in. It is still the same test."""
    places: dict[tuple[str, str], list[Failure]] = {}
    for test in placed:
        if test.is_test and (test.file or test.suite):
            places.setdefault((test.tool, test.key), []).append(test)
    for test in others:
        if test.is_test and not (test.file or test.suite) and (alike := places.get((test.tool, test.key))):
            same = next((one for one in alike if one.detail == test.detail), alike[0])
            alike.remove(same)
            test.file, test.suite = same.file, same.suite


class _Reach:
    """Whether the later run got far enough for the absence of a failure other than a test's to mean something."""

    def __init__(self, before: Snapshot, after: Snapshot, new: list[Failure]) -> None:
        self._before, self._after = before, after
        self._failing = {(failure.tool, failure.file) for failure in after.failures}
        self._failing_tools = {failure.tool for failure in after.failures}
        self._unparsed = {failure.file for failure in new if failure.hides_others}

    def shows_fixed(self, failure: Failure) -> bool:
        before, after, tool = self._before, self._after, failure.tool
        passed = after.exit == 0 and not after.failures
        if failure.is_test or after.cut_short or tool in after.stopped or failure.file in self._unparsed:
            return False
        if tool == GENERIC or not after.complete:
            return passed
        if passed or tool in after.concluded:
            return True
        if tool in self._failing_tools:
            # A crash ends its process, so the new one may only have come sooner.
            is_crash = before.kinds.get(tool) == "crash"
            return not is_crash and ((tool, failure.file) in self._failing or not after.in_steps)
        # The tool is silent now. Tests that ran to their totals show that the build before them went through.
        return after.tests_ran and before.kinds.get(tool) in ("build", "crash") and not before.tests_ran
