"""Finds the earlier runs of a command, in a few steps however large the store is."""

from __future__ import annotations

import os

from boundrun.store import searched_folders
from boundrun.store.journal import command_key, journal_path, newest_first
from boundrun.store.record import Record, load_if_sound

# Runs that are still going, or that were killed, are passed over, but not without end.
_MOST_LOOKS = 40


def previous_run(record: Record) -> Record | None:
    """The last finished run of the same command in the same folder. None if that one is pruned or damaged."""
    found = (_previous_in(root, record) for root in searched_folders())
    return max(filter(None, found), key=lambda run: run.started, default=None)


def _previous_in(root: str, record: Record) -> Record | None:
    ids = newest_first(journal_path(root, "command", *command_key(record)))
    for _, run_id in zip(range(_MOST_LOOKS), ids, strict=False):
        if run_id == record.id:
            continue
        run = load_if_sound(root, run_id)
        if run is None or (run.finished and command_key(run) == command_key(record)):
            return run if run and os.path.exists(run.log) else None
    return None


def id_before(record: Record) -> str | None:
    """Of the run of the same command that was started before this one."""
    ids = newest_first(journal_path(record.root, "command", *command_key(record)))
    return next(ids, None) if record.id in ids else None


def run_called(run_id: str | None) -> Record | None:
    found = (load_if_sound(root, run_id) for root in searched_folders() if run_id)
    return next((run for run in found if run and os.path.exists(run.log)), None)
