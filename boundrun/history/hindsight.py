"""What earlier runs have to say about the one that has just ended."""

from __future__ import annotations

from boundrun.history.earlier import previous_run, run_called
from boundrun.history.worktree import Look

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from boundrun.settings import Settings
    from boundrun.store.record import Record
    from boundrun.summary.analysis import Analysis


class Hindsight:
    """Not made at all for a short run that passed."""

    def __init__(self, record: Record, settings: Settings) -> None:
        self._record, self._settings = record, settings
        self._look = Look(record.project)
        self.previous = previous = previous_run(record)
        if previous:
            record.last_passed = previous.id if previous.passed else previous.last_passed
        self._passing_run = run_called(record.last_passed) if record.exit else None
        self.notes: list[str] = []
        self.is_loop = False

    @property
    def has_baseline(self) -> bool:
        return self._passing_run is not None

    def baseline(self) -> Iterator[bytes]:
        from boundrun.store.reading import Log

        if self._passing_run:
            with Log(self._passing_run) as log:
                yield from log.chunks()

    def finish(self) -> None:
        self._record.tree = self._record.tree or self._look.fingerprint()

    def review(self, analysis: Analysis) -> None:
        """Work out the notes, and tell the analysis which failures are new."""
        from boundrun.history import failures, notes, snapshots
        from boundrun.history.compare import Comparison

        record, previous, now = self._record, self.previous, failures.snapshot_of(analysis, self._record.argv)
        record.passed = record.exit == 0 and not now.failures and not now.cut_short
        self.finish()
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
            self.is_loop = now.streak >= notes.LOOP
            self.notes = notes.on_change(record, previous, now, comparison, self._settings)
        if not record.passed or self.notes:
            try:
                snapshots.save(record, now)
            except OSError:  # it can be made again from the log
                pass
