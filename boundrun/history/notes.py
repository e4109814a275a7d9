"""The notes on a run that has a past. Their words are fixed, and they give no orders."""

from __future__ import annotations

from boundrun.history import snapshot
from boundrun.history.compare import Comparison
from boundrun.history.earlier import id_before, run_called
from boundrun.history.worktree import untouched_between

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.history.failures import Failure
    from boundrun.history.snapshot import Fresh, Snapshot
    from boundrun.store.record import Record

LOOP = 3  # equal failures in a row
_LOOKED_BACK = 6
_NAMES_BYTES = 240


def on_change(since: str, now: Snapshot, comparison: Comparison) -> str:
    if now.streak >= LOOP and not comparison.fixed:
        return f"same failure for {now.streak} runs, since {now.streak_from}"
    note = f"since {since}: {comparison.counts()}"
    return f"{note}. Fixed: {named(comparison.fixed)}" if comparison.fixed else note


def on_pattern(record: Record, previous: Record, now: Fresh, comparison: Comparison, settings: Settings) -> list[str]:
    """Among the runs of one command."""
    earlier = [previous]
    while len(earlier) < _LOOKED_BACK and (run := run_called(id_before(earlier[-1]))):
        earlier.append(run)
    if flaky := _flaky(record, earlier, now, comparison, settings):
        return [f"flaky: with the same commit and working tree, this comes and goes: {named(flaky)}"]
    if now.snapshot.failures and not previous.passed and (again := _as_before(earlier, now.snapshot, settings)):
        return [f"back and forth between two failures: this is the one of {again.id} again"]
    return []


def named(failures: list[Failure]) -> str:
    labels, room = list(dict.fromkeys(failure.label for failure in failures)), _NAMES_BYTES
    for count, label in enumerate(labels):
        room -= len(label.encode()) + 2
        if room < 0:
            return f"{', '.join(labels[:count])} and {len(labels) - count} more"
    return ", ".join(labels)


def _as_before(earlier: list[Record], now: Snapshot, settings: Settings) -> Record | None:
    """The run before the previous failure began, if it failed as this one does."""
    streak = snapshot.load(earlier[0], settings).streak
    run = earlier[streak] if streak < len(earlier) else None
    return run if run and not run.passed and snapshot.load(run, settings).fingerprint == now.fingerprint else None


def _flaky(record: Record, earlier: list[Record], now: Fresh, last: Comparison, settings: Settings) -> list[Failure]:
    """Short passing runs have no fingerprint, but may lie between two runs that have the same one."""
    passes = next((count for count, run in enumerate(earlier) if run.tree or not run.passed), 0)
    other = earlier[passes]
    if not record.tree or other.tree != record.tree:
        return []
    then = snapshot.load(other, settings)
    if passes:
        again = Comparison([one for one in then.failures if one.is_test], then, now)
        flaky = again.unchanged + again.changed
    else:
        had = {failure.identity for failure in then.failures}
        flaky = [failure for failure in last.fixed if failure.identity in had] + _came(other, now, settings)
    runs = [record, *earlier[: passes + 1]][::-1]
    is_same = then.is_remade or then.environment == now.snapshot.environment
    return flaky if flaky and is_same and untouched_between(record.project, runs) else []


def _came(other: Record, now: Fresh, settings: Settings) -> list[Failure]:
    """The failures that the earlier run would have shown, had they been there."""
    failures = now.snapshot.failures
    return (
        failures
        and Comparison([one for one in failures if one.is_test], now.snapshot, snapshot.fresh(other, settings)).fixed
    )
