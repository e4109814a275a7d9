"""Deletes old runs: a few after every run, or all that are due on request. Never a run that is being written."""

from __future__ import annotations

import os
import time

from boundrun.base import files
from boundrun.store import summaries
from boundrun.store.journal import Locked, journal_path, journals_of, newest_first
from boundrun.store.record import LATEST_START, Record, failures_path, load_if_sound, record_path, start_of

MEGABYTE = 1 << 20
_DAY_S = 86400
_PER_RUN = 8
# Younger than this, a record that cannot be read may be one that is just being created.
_SETTLED_S = 60


def account(finished: Record, keep_days: float, keep_mb: float) -> None:
    """Add the run to the store's running total, and let it pay for a few of the oldest."""
    root, oldest_kept = finished.root, time.time() - keep_days * _DAY_S
    with Locked(journal_path(root, "total")) as total_file, Locked(journal_path(root, "all")) as everything:
        total = (int(noted) if (noted := total_file.last()).isdecimal() else 0) + finished.bytes
        gone, busy = [], []
        for run_id in everything.first(_PER_RUN):
            has_room = total <= keep_mb * MEGABYTE
            if run_id == finished.id or (has_room and oldest_kept <= start_of(root, run_id) < LATEST_START):
                break
            record = load_if_sound(root, run_id)
            if has_room and record and record.started >= oldest_kept:
                break
            if record and record.is_being_written():
                busy.append(run_id)
                continue
            if record:
                total -= record.bytes
                _delete(record)
            gone.append(run_id)
        if gone or len(busy) == _PER_RUN:
            rest = everything.lines()[len(gone) + len(busy) :]
            everything.replace(busy + rest if gone else rest + busy)
        total_file.supersede(str(max(total, finished.bytes)))


def sweep(root: str, keep_days: float, keep_mb: float, dry_run: bool = False) -> tuple[int, int]:
    """Delete every run that is due, oldest first. Returns how many, and their bytes."""
    from boundrun.store.find import stored_ids

    stored = {run_id: load_if_sound(root, run_id) for run_id in stored_ids(root)}
    if not stored:
        return 0, 0
    # By the journal, since the clock may have been set back.
    newer = {run_id: count for count, run_id in enumerate(newest_first(journal_path(root, "all")))}
    records = sorted(filter(None, stored.values()), key=lambda run: (-newer.get(run.id, len(newer)), run.started))
    sizes = {record.id: _size(record.log) for record in records}
    total, oldest_kept = sum(sizes.values()), time.time() - keep_days * _DAY_S
    due = []
    for record in records:
        expired = not keep_days or record.started < oldest_kept
        if (expired or total > keep_mb * MEGABYTE) and not record.is_being_written():
            due.append(record)
            total -= sizes[record.id]
    if not dry_run:
        for record in due:
            _remove_files(record)
        _remove_damaged(root, [run_id for run_id, record in stored.items() if record is None], oldest_kept)
        _remove_left_by_kills(root)
        for path in {journal_path(root, "all"), *(path for record in due for path in journals_of(record))}:
            with Locked(path) as journal:
                journal.replace([one for one in journal.lines() if os.path.exists(record_path(root, one))])
        with Locked(journal_path(root, "total")) as total_file:
            total_file.supersede(str(total))
    return len(due), sum(sizes[record.id] for record in due)


def discard(record: Record) -> None:
    """A run that has not been accounted for."""
    _delete(record, journal_path(record.root, "all"))


def _delete(record: Record, *other_journals: str) -> None:
    _remove_files(record)
    for path in (*journals_of(record), *other_journals):
        with Locked(path) as journal:
            ids = journal.lines()
            if record.id in ids:
                ids.remove(record.id)
            journal.replace(ids)


def _remove_files(record: Record) -> None:
    try:
        files.remove(record.log)
    except OSError:  # its log_dir is gone or read-only by now, which must not hold up the runs behind it
        pass
    _remove_record(record.root, record.id)


def _remove_record(root: str, run_id: str) -> None:
    for path_of in (failures_path, summaries.path_of, record_path):
        files.remove(path_of(root, run_id))


def _remove_damaged(root: str, run_ids: list[str], oldest_kept: float) -> None:
    """A damaged record goes when its file is old, together with the log that bears its id."""
    for run_id in run_ids:
        for log in _logs_of(root, run_id):
            settled = os.path.getmtime(log) < min(oldest_kept, time.time() - _SETTLED_S)
            if settled and not Record(log=log).is_being_written():
                files.remove(log)
                _remove_record(root, run_id)


def _remove_left_by_kills(root: str) -> None:
    """Drafts that never replaced their file, records that were never written, and what could only be emptied."""
    from glob import escape, glob

    drafts = [f"{folder}/*.{'[0-9a-f]' * 8}.tmp" for folder in ("runs", "index")]
    for pattern in (*drafts, "runs/?????.json", f"logs/{'[0-9]' * 8}-*-?????.log"):
        for path in glob(os.path.join(escape(root), pattern)):
            try:
                status = os.lstat(path)
            except OSError:  # another boundrun was quicker
                continue
            run_id = os.path.splitext(path)[0][-5:]
            is_record = path.endswith(".json")
            unused = pattern in drafts or not (
                status.st_size or (_logs_of(root, run_id) if is_record else os.path.lexists(record_path(root, run_id)))
            )
            if unused and status.st_mtime < time.time() - _SETTLED_S:
                files.remove(path)


def _logs_of(root: str, run_id: str) -> list[str]:
    from glob import escape, glob

    return glob(os.path.join(escape(root), "logs", f"{'[0-9]' * 8}-*-{escape(run_id)}.log"))


def _size(path: str) -> int:
    try:
        return os.lstat(path).st_size
    except OSError:
        return 0
