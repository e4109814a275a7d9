"""What boundrun saved, net: what the host would have delivered, less all that boundrun printed then or later."""

from __future__ import annotations

import time
from functools import cache

from boundrun.base.files import is_within
from boundrun.base.settings import BYTES_PER_TOKEN
from boundrun.base.words import counted
from boundrun.store import find, ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MOST_SHORTFALLS = 200
_WHY = {ledger.SHOW: "followed by show", ledger.RERUN: "run again with nothing changed"}
_PIPED = (ledger.PIPED, ledger.HIDDEN)


class _Sum:
    def __init__(self) -> None:
        self.runs = self.bytes_in = self.baseline_bytes = self.printed_bytes = self.show_bytes = 0
        self.piped_runs = self.note_bytes = self.hidden_failures = self.unclaimed_runs = 0

    def add(self, entry: ledger.Entry) -> None:
        if entry.kind in _PIPED:
            self.piped_runs += 1
            self.note_bytes += entry.printed
            self.hidden_failures += entry.kind == ledger.HIDDEN
        if entry.kind in (ledger.RUN, ledger.UNCLAIMED, *_PIPED):
            self.runs += 1
            self.unclaimed_runs += entry.kind == ledger.UNCLAIMED
            self.bytes_in += entry.bytes_in
            self.baseline_bytes += entry.baseline
            self.printed_bytes += entry.printed
        else:
            self.show_bytes += entry.printed

    def as_dict(self) -> dict[str, int]:
        net = self.baseline_bytes - self.printed_bytes - self.show_bytes
        return {**vars(self), "net_bytes": net, "net_tokens": net // BYTES_PER_TOKEN}


class _Selection:
    """The entries of a time and a project. `unplaced` counts the runs that were left out for want of a folder."""

    def __init__(self, since: float | None, until: float | None, project: str | None) -> None:
        self._since, self._until, self._project = since, until, project
        self.unplaced = 0

    def __iter__(self) -> Iterator[ledger.Entry]:
        since, until, project = self._since, self._until, self._project
        stored, is_in_project = cache(find.with_id), cache(is_within)
        for entry in ledger.entries("" if since is None else _day(since)):
            if entry.time is None and (since, until, project) != (None, None, None) and (record := stored(entry.id)):
                entry.folder = record.cwd
                entry.time = record.started if _day(record.started) == entry.day else None
            if until is not None and (entry.day > _day(until) if entry.time is None else entry.time > until):
                continue
            if since is not None and entry.time is not None and entry.time < since:
                continue
            if project is None or (entry.folder and is_in_project(entry.folder, project)):
                yield entry
            elif entry.folder is None:
                self.unplaced += entry.kind not in _WHY


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(max(seconds, 0)))


def stats(since: float | None = None, until: float | None = None, project: str | None = None) -> dict[str, Any]:
    totals, reads = _Sum(), {"count": 0, "file_bytes": 0, "printed_bytes": 0}
    commands: dict[str, _Sum] = {}
    days: dict[str, _Sum] = {}
    followed: dict[tuple[str, str], str] = {}
    shortened = set()
    selection = _Selection(since, until, project)
    for entry in selection:
        if entry.kind == ledger.READ:
            for name, more in zip(reads, (1, entry.bytes_in, entry.printed), strict=True):
                reads[name] += more
            continue
        totals.add(entry)
        for sums, key in ((commands, entry.command), (days, entry.day)):
            (sums.get(key) or sums.setdefault(key, _Sum())).add(entry)
        if entry.kind in (ledger.RUN, *_PIPED) and 0 < entry.printed < entry.bytes_in:
            shortened.add(entry.id)
        elif entry.kind in _WHY:
            followed[entry.id, _WHY[entry.kind]] = entry.command
    ranked = sorted(commands, key=lambda command: -abs(commands[command].as_dict()["net_bytes"]))
    shortfalls = [{"id": run, "command": name, "why": why} for (run, why), name in followed.items() if run in shortened]
    return {
        "basis": {
            "bytes_in": "measured",
            "printed_bytes": "measured",
            "show_bytes": "measured",
            "net_bytes": "estimated",
        },
        "totals": totals.as_dict(),
        "by_command": [{"command": command, **commands[command].as_dict()} for command in ranked],
        "by_day": [{"day": day, **days[day].as_dict()} for day in days],
        "reads": reads,
        "unplaced_runs": selection.unplaced,
        "fell_short_count": len({one["id"] for one in shortfalls}),
        "fell_short": shortfalls[::-1][:_MOST_SHORTFALLS],
    }


def remarks(found: dict[str, Any]) -> list[str]:
    """What a reader must know beside the figures."""
    totals, reads = found["totals"], found["reads"]
    texts = []
    if totals["piped_runs"]:
        texts.append(
            f"Behind the agent's pipes: {counted(totals['piped_runs'], 'run')}, with "
            f"{counted(totals['hidden_failures'], 'failure')} that the pipe would have hidden. "
            f"The notes cost {totals['note_bytes']:,} bytes and count as printed."
        )
    if totals["unclaimed_runs"]:
        texts.append(
            f"No saving is claimed for {counted(totals['unclaimed_runs'], 'run')} whose summary went to a person's "
            "terminal, a file, a filter or Python, and not straight to a model."
        )
    if reads["count"]:
        texts.append(
            f"Outside the net saving: {counted(reads['count'], 'read')} printed {reads['printed_bytes']:,} bytes, "
            f"of files that hold {reads['file_bytes']:,}."
        )
    if found["unplaced_runs"]:
        texts.append(f"Left out, since their project is no longer known: {counted(found['unplaced_runs'], 'run')}.")
    return texts
