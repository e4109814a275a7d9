"""A log as it grows."""

import os
import time
from collections.abc import Iterator

from boundrun.store.reading import Log
from boundrun.store.record import Record, load_if_sound

_LOOK_AGAIN_S = 0.1


def growth(
    record: Record, log: Log, offset: int, whole_lines: bool, seconds: float | None
) -> Iterator[tuple[int, int]]:
    """Each new stretch of the log, until the run has ended or the time is up."""
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    while True:
        is_last = time.monotonic() >= deadline or not current(record).is_running()
        size = os.fstat(log.fd).st_size
        stop = log.end_of_last_whole_line(offset, size) if whole_lines and not is_last else size
        yield offset, stop
        offset = stop
        if is_last:
            return
        time.sleep(_LOOK_AGAIN_S)


def current(record: Record) -> Record:
    return load_if_sound(record.root, record.id) or record
