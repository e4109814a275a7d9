"""One short line for each run and each `show`, in a file a day. It is never pruned, so totals outlive the logs."""

from __future__ import annotations

import os
import time

from boundrun import files
from boundrun.store.places import claim_temporary_folder, searched_folders, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from boundrun.store.record import Record

FORMAT = "1"
RUN, SHOW, RERUN = "run", "show", "rerun"


class Entry:
    """`id` is the run that was made, shown, or run again with nothing changed."""

    def __init__(self, day: str, fields: list[str]) -> None:
        self.day = day
        _, self.kind, self.id, self.command, self.conversation = fields[:5]
        self.bytes_in, self.baseline, self.printed = map(int, fields[5:8])


def note(kind: str, record: Record, bytes_in: int = 0, baseline: int = 0, printed: int = 0) -> None:
    """A sandbox may let us read a run but not write beside it, and what it cost must still be counted."""
    words = (FORMAT, kind, record.id, record.label, "".join((record.conversation or "").split()))
    line = "\t".join([*words, str(bytes_in), str(baseline), str(printed)]) + "\n"
    for find_root in (state_folder, claim_temporary_folder):
        try:
            path = os.path.join(find_root(), "ledger", time.strftime("%Y-%m-%d"))
            fd = files.open_private(path, os.O_WRONLY | os.O_APPEND)
            try:
                files.write_all(fd, line.encode(errors="replace"))
            finally:
                os.close(fd)
        except OSError:
            continue
        return


def entries(first_day: str = "") -> Iterator[Entry]:
    """Oldest day first. A line that cannot be read is passed over."""
    folders = filter(os.path.isdir, (os.path.join(root, "ledger") for root in searched_folders()))
    for day, folder in sorted((name, one) for one in folders for name in os.listdir(one) if name >= first_day):
        with open(os.path.join(folder, day), encoding="utf-8", errors="replace") as file:
            for line in file:
                try:
                    if line.startswith(FORMAT + "\t") and line.endswith("\n"):
                        yield Entry(day, line.split("\t"))
                except ValueError:
                    continue
