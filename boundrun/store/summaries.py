"""What a run's reader was given. It cannot be made again: it hangs on flags, earlier runs and the release."""

import os

from boundrun.base import files
from boundrun.store.record import Record


def path_of(root: str, run_id: str) -> str:
    return os.path.join(root, "runs", f"{run_id}.summary")


def keep(record: Record, text: str) -> None:
    fd = files.open_private(path_of(record.root, record.id), os.O_WRONLY | os.O_TRUNC)
    try:
        files.write_all(fd, text.encode(errors="replace"))
    finally:
        os.close(fd)


def kept(record: Record) -> str:
    """Empty if there was none, or an earlier release made the run."""
    return files.text_or_empty(path_of(record.root, record.id))
