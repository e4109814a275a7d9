"""What earlier runs have to say about the one that has just ended."""

from __future__ import annotations

from boundrun.history.earlier import previous_run, run_called
from boundrun.history.worktree import Look, environment
from boundrun.store import known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.history.compare import Comparison
    from boundrun.history.snapshot import Fresh, Snapshot
    from boundrun.store.record import Record
    from boundrun.summary.find.blocks import Finding
    from boundrun.summary.find.reading import Reading


class Review:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.news: set[Finding] = set()  # failures that are new or changed, if others are not
        self.is_repeat = False  # the reader has had this failure twice already
        self.goes_beyond = False  # they name tests that are fixed or still open, which the output itself does not


class Hindsight:
    def __init__(self, record: Record, settings: Settings, knows_files: bool) -> None:
        self._record, self._settings = record, settings
        self._look = Look(record.project) if knows_files else None
        self.previous = previous = previous_run(record)
        if previous:
            record.last_passed = previous.id if previous.passed else previous.last_passed
        self.passing_run = run_called(record.last_passed) if record.exit else None
        self.reviewed: Review | None = None

    def finish(self) -> Record | None:
        """Returns the last run, if git shows that nothing has changed since."""
        tree = self._record.tree = self._record.tree or (self._look.fingerprint() if self._look else None)
        return self.previous if self.previous and tree and self.previous.tree == tree else None

    def review(self, reading: Reading) -> Review:
        """Also brings the project's known failures up to date."""
        try:
            self.reviewed = self._review(reading)
        except Exception:  # whatever is wrong with an earlier run, it only means no comparison
            self.reviewed = Review()
        return self.reviewed

    def _review(self, reading: Reading) -> Review:
        from boundrun.history import notes, snapshot

        record, previous, review = self._record, self.previous, Review()
        fresh = snapshot.Fresh(reading, record)
        now = fresh.snapshot
        record.passed = record.exit == 0 and not now.failures and not now.cut_short
        now.environment = environment()
        self.finish()
        before = (
            snapshot.load(previous, self._settings) if previous and not (previous.passed and record.passed) else None
        )
        comparison = self._compare(before, fresh)
        if before and previous and now.failures and not now.cut_short and now.fingerprint == before.fingerprint:
            now.streak, now.streak_from = before.streak + 1, before.streak_from or previous.id
        recalled = [*comparison.fixed, *comparison.earlier.values(), *comparison.not_reached]
        tests = [failure for failure in recalled if failure.is_test]
        since = tests[0].run if tests else previous.id if before and previous else ""
        if not (before or comparison.fixed) and (run := run_called(since)) and run.conversation != record.conversation:
            since = ""  # this reader has not seen that run, and gets these failures in full
        # Of a log that was too large for every failure to be known, any count would be wrong.
        if since and (recalled or comparison.new) and now.complete and (before is None or before.complete):
            review.notes = [notes.on_change(since, now, comparison)]
            if previous and before and now.streak == 1:
                review.notes += notes.on_pattern(record, previous, fresh, comparison, self._settings)
            review.is_repeat = now.streak >= notes.LOOP
            review.goes_beyond = any(one.is_test for one in comparison.fixed + comparison.not_reached)
            if comparison.earlier:
                review.news = set(filter(None, map(fresh.findings.get, comparison.new + comparison.changed)))
        if not record.passed or review.notes:
            try:
                snapshot.save(record, now)
            except OSError:  # it can be made again from the log
                pass
        return review

    def _compare(self, before: Snapshot | None, fresh: Fresh) -> Comparison:
        from contextlib import nullcontext

        from boundrun.history.compare import Comparison
        from boundrun.history.known import failing_tests
        from boundrun.history.snapshot import as_rows

        record, now = self._record, fresh.snapshot
        with known.held(record.root) if fresh.trials else nullcontext():
            tests = failing_tests(record.project)
            if before and before.is_remade:  # as an earlier release stored it, which kept no list for the project
                listed = {test.identity for test in tests}
                tests += [one for one in before.failures if one.is_test and one.identity not in listed]
            comparison = Comparison(tests, before, fresh)
            failing = [failure for failure in now.failures if failure.is_test]
            for failure in filter(comparison.earlier.__contains__, failing):
                fresh.trials[failure.tool].remember(failure, comparison.earlier[failure])
            now.known_before, now.unreached = (
                tests * bool(fresh.trials),
                [one for one in comparison.still_open if not one.is_test],
            )
            if fresh.trials:
                known.save(
                    record.root,
                    record.project,
                    as_rows(failing + [one for one in comparison.still_open if one.is_test]),
                )
        return comparison
