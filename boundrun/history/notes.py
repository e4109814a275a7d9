"""The notes on a rerun. Their words are fixed, and they give no orders."""

from __future__ import annotations

from boundrun.history import snapshots
from boundrun.history.compare import Comparison
from boundrun.history.earlier import id_before, run_called
from boundrun.history.failures import Failure, Snapshot
from boundrun.history.worktree import untouched_between

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.store.record import Record

LOOP = 3
_LOOKED_BACK = 6
_NAMES_BYTES = 240


def on_change(record: Record, previous: Record, now: Snapshot, comparison: Comparison, settings: Settings) -> list[str]:
    if now.streak >= LOOP:
        return [f"same failure for {now.streak} runs, since {now.streak_from}"]
    note = f"since {previous.id}: {comparison.counts()}"
    notes = [f"{note}. Fixed: {named(comparison.fixed)}" if comparison.fixed else note]
    if now.streak > 1:
        return notes
    earlier = [previous]
    while len(earlier) < _LOOKED_BACK and (run := run_called(id_before(earlier[-1]))):
        earlier.append(run)
    if flaky := _flaky(record, earlier, now, comparison, settings):
        notes.append(f"flaky: with the same commit and working tree, this comes and goes: {named(flaky)}")
    elif now.failures and not previous.passed and (again := _same_as_before_previous(earlier, now, settings)):
        notes.append(f"back and forth between two failures: this is the one of {again.id} again")
    return notes


def named(failures: list[Failure]) -> str:
    labels, room = list(dict.fromkeys(failure.label for failure in failures)), _NAMES_BYTES
    for count, label in enumerate(labels):
        room -= len(label.encode()) + 2
        if room < 0:
            return f"{', '.join(labels[:count])} and {len(labels) - count} more"
    return ", ".join(labels)


def _same_as_before_previous(earlier: list[Record], now: Snapshot, settings: Settings) -> Record | None:
    """The run before the previous failure began, if it failed as this one does."""
    streak = snapshots.load(earlier[0], settings).streak
    run = earlier[streak] if streak < len(earlier) else None
    return run if run and not run.passed and snapshots.load(run, settings).fingerprint == now.fingerprint else None


def _flaky(record: Record, earlier: list[Record], now: Snapshot, last: Comparison, settings: Settings) -> list[Failure]:
    if not record.tree:
        return []
    if earlier[0].tree == record.tree:
        return last.fixed + _came(last, snapshots.load(earlier[0], settings), now)
    # Short passing runs have no fingerprint, but lie between two runs that have the same one, with no file written.
    passes = next((count for count, run in enumerate(earlier) if run.tree or not run.passed), 0)
    if not passes or earlier[passes].tree != record.tree:
        return []
    failed = earlier[passes]
    if not untouched_between(record.project, failed.started + (failed.duration_s or 0), record.started):
        return []
    again = Comparison(snapshots.load(failed, settings), now)
    return again.unchanged + again.changed


def _came(last: Comparison, before: Snapshot, now: Snapshot) -> list[Failure]:
    """The new failures that the earlier run would have shown, had they been there."""
    shown_absent = {failure.identity for failure in Comparison(now, before).fixed}
    return [failure for failure in last.new if failure.identity in shown_absent]
