"""What earlier runs have to say about the one that has just ended."""

from __future__ import annotations

from boundrun.history.earlier import previous_run, run_called
from boundrun.history.worktree import Look

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from boundrun.base.settings import Settings
    from boundrun.store.record import Record
    from boundrun.summary.analysis import Analysis


class Hindsight:
    """Not made at all for a short run that passed."""

    def __init__(self, record: Record, settings: Settings, knows_files: bool) -> None:
        self._record, self._settings = record, settings
        self._look = Look(record.project) if knows_files else None
        self.previous = previous = previous_run(record)
        if previous:
            record.last_passed = previous.id if previous.passed else previous.last_passed
        self._passing_run = run_called(record.last_passed) if record.exit else None
        self.baseline = self._read_passing_run if self._passing_run else None

    def _read_passing_run(self) -> Iterator[bytes]:
        from boundrun.store.reading import Log

        if self._passing_run:
            with Log(self._passing_run) as log:
                yield from log.chunks()

    def finish(self) -> Record | None:
        """Returns the last run, if git shows that nothing has changed since."""
        tree = self._record.tree = self._record.tree or (self._look.fingerprint() if self._look else None)
        return self.previous if self.previous and tree and self.previous.tree == tree else None

    def review(self, analysis: Analysis) -> tuple[list[str], bool]:
        """The notes, and whether the reader has had this failure twice already."""
        try:
            return self._review(analysis)
        except Exception:  # whatever is wrong with an earlier run, it only means no comparison
            return [], False

    def _review(self, analysis: Analysis) -> tuple[list[str], bool]:
        from boundrun.history import failures, notes, snapshots
        from boundrun.history.compare import Comparison

        record, previous, now = self._record, self.previous, failures.snapshot_of(analysis, self._record.argv)
        record.passed = record.exit == 0 and not now.failures and not now.cut_short
        self.finish()
        said = []
        if previous and not (previous.passed and record.passed):
            before = snapshots.load(previous, self._settings)
            comparison = Comparison(before, now)
            now.unreached = (comparison.not_reached + comparison.still_unreached)[: failures.MOST_FAILURES]
            if now.failures and not now.cut_short and now.fingerprint == before.fingerprint:
                now.streak, now.streak_from = before.streak + 1, before.streak_from or previous.id
            if len(comparison.new) < len(now.failures):
                new = set(comparison.new)
                pairs = zip(failures.failed_findings(analysis), now.failures, strict=False)
                analysis.put_first([finding for finding, failure in pairs if failure in new])
            said = notes.on_change(record, previous, now, comparison, self._settings)
        if not record.passed or said:
            try:
                snapshots.save(record, now)
            except OSError:  # it can be made again from the log
                pass
        return said, now.streak >= notes.LOOP
