"""Gives a new run its id, its log and its record."""

from __future__ import annotations

import os
import time

from boundrun.base import files, system
from boundrun.base.errors import reason
from boundrun.base.folders import state_folder
from boundrun.store import claim_temporary_folder, journal
from boundrun.store.record import NAMELESS, Record, record_path

# No look-alikes, and a digit in second place so that an id is never a word.
_LETTERS, _DIGITS = "abcdefghjkmnpqrstuvwxyz", "23456789"
_ID_PLACES = (_LETTERS, _DIGITS, *[_LETTERS + _DIGITS] * 3)
_SLUG_CHARS = 24


def create(record: Record, log_folder: str | None, *, apart: bool = False) -> tuple[int | None, str]:
    """Fill in the record's id and log. Returns the log's descriptor, if any place could be written, and a note.

    With `apart`, the log is not put among other files.
    """
    record.started = record.started or time.time()
    problem = ""
    for folder in (log_folder, None) if log_folder else (None,):
        for find_root in (state_folder, claim_temporary_folder):
            try:
                fd = _create(record, find_root(), folder, apart)
            except OSError as error:
                problem = problem or reason(error)
                continue
            return fd, f"log_dir cannot be written ({problem})" if folder != log_folder else ""
    record.root = record.id = record.log = ""
    return None, f"the log could not be stored ({problem})"


def _create(record: Record, root: str, log_folder: str | None, apart: bool) -> int:
    record.root = root
    record_fd = _claim_id(record)
    log_fd = None
    try:
        if log_folder:
            from boundrun.store import log_folders

            if files.is_within(log_folder, record.cwd):
                os.stat(record.cwd)  # a working folder that was deleted is not ours to bring back
            log_folder = log_folders.prepared(log_folder, apart)
        record.log = os.path.join(log_folder or os.path.join(root, "logs"), _log_name(record))
        log_fd = files.open_private(record.log, os.O_RDWR | os.O_EXCL)
        system.lock(log_fd)
        files.write_all(record_fd, record.encoded().encode())
        for path in (journal.journal_path(root, "all"), *journal.journals_of(record)):
            journal.append(path, record.id)
    except OSError:
        files.remove(record_path(root, record.id))
        if log_fd is not None:
            os.close(log_fd)
            files.remove(record.log)
        raise
    finally:
        os.close(record_fd)
    return log_fd


def _claim_id(record: Record) -> int:
    while True:
        record.id = "".join(place[byte % len(place)] for place, byte in zip(_ID_PLACES, os.urandom(5), strict=True))
        path = record_path(record.root, record.id)
        try:
            return files.open_private(path, os.O_WRONLY | os.O_EXCL)
        except FileExistsError:
            if not os.path.lexists(path):  # a file stands where a folder should be
                raise


def _log_name(record: Record) -> str:
    """When and what."""
    words = record.label if not record.name else record.name if _is_no_secret(record.name) else NAMELESS
    slug = "-".join("".join(char if char.isascii() and char.isalnum() else " " for char in words).split())
    when = time.strftime("%Y%m%d-%H%M%S", time.localtime(record.started))
    return f"{when}-{slug[:_SLUG_CHARS].rstrip('-') or NAMELESS}-{record.id}.log"


def _is_no_secret(name: str) -> bool:
    from boundrun.base.masking import redacted

    return redacted(name) == name
