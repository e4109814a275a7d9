"""One short line for each thing that boundrun printed, in a file a day. It is never pruned, so totals outlive the logs.

A line's fields, between tabs: the format, kind, run, command, conversation, bytes in, baseline, printed, time, folder.
The first release wrote no time and no folder, and passes over both.
"""

from __future__ import annotations

import os
import time

from boundrun.store import append_anywhere, searched_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from boundrun.store.record import Record

FORMAT = "1"
RUN, SHOW, RERUN = "run", "show", "rerun"
PIPED, HIDDEN = "piped", "hidden"  # a run behind filters; the same, if they would have hidden its failure
EXTRA = "extra"  # more about a run, but not from its log: a diff, or progress notes before untouched output
# What these took the place of is not known, so their baseline is what they printed.
UNCLAIMED, READ = "unclaimed", "read"  # a run whose summary did not go straight to a model; a file that was read


class Entry:
    """`id` is the run that was made, shown, or run again with nothing changed."""

    def __init__(self, day: str, fields: list[str]) -> None:
        self.day = day
        _, self.kind, self.id, self.command, self.conversation = fields[:5]
        self.bytes_in, self.baseline, self.printed = map(int, fields[5:8])
        self.time = float(fields[8]) if len(fields) > 9 else None
        self.folder = fields[9].rstrip("\r\n") if len(fields) > 9 else None


def note(kind: str, record: Record, bytes_in: int = 0, baseline: int = 0, printed: int = 0) -> None:
    """A sandbox may let us read a run but not write beside it, and what it cost must still be counted."""
    words = (FORMAT, kind, record.id, record.label, "".join((record.conversation or "").split()))
    folder = record.cwd.translate(dict.fromkeys(b"\t\r\n", " "))
    line = "\t".join([*words, str(bytes_in), str(baseline), str(printed), f"{time.time():.3f}", folder]) + "\n"
    append_anywhere(os.path.join("ledger", time.strftime("%Y-%m-%d")), line.encode(errors="replace"))


def entries(first_day: str = "") -> Iterator[Entry]:
    """Oldest day first. A line that cannot be read is passed over."""
    folders = filter(os.path.isdir, (os.path.join(root, "ledger") for root in searched_folders()))
    for day, folder in sorted((name, one) for one in folders for name in os.listdir(one) if name >= first_day):
        with open(os.path.join(folder, day), encoding="utf-8-sig", errors="replace") as file:
            for line in file:
                try:
                    if line.startswith(FORMAT + "\t") and line.endswith("\n"):
                        yield Entry(day, line.split("\t"))
                except ValueError:
                    continue
