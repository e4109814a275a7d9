"""What boundrun saved, net: what the host would have delivered, less all that boundrun printed then or later."""

from __future__ import annotations

import time

from boundrun.base.settings import BYTES_PER_TOKEN
from boundrun.store import ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_SHORTFALLS = 200
_WHY = {ledger.SHOW: "followed by show", ledger.RERUN: "run again with nothing changed"}


class _Sum:
    def __init__(self) -> None:
        self.runs = self.bytes_in = self.baseline_bytes = self.printed_bytes = self.show_bytes = 0
        self.piped_runs = self.note_bytes = self.hidden_failures = 0

    def add(self, entry: ledger.Entry) -> None:
        if entry.kind in (ledger.PIPED, ledger.HIDDEN):
            self.piped_runs += 1
            self.note_bytes += entry.printed
            self.hidden_failures += entry.kind == ledger.HIDDEN
        if entry.kind in (ledger.RUN, ledger.PIPED, ledger.HIDDEN):
            self.runs += 1
            self.bytes_in += entry.bytes_in
            self.baseline_bytes += entry.baseline
            self.printed_bytes += entry.printed
        else:
            self.show_bytes += entry.printed

    def as_dict(self) -> dict[str, int]:
        net = self.baseline_bytes - self.printed_bytes - self.show_bytes
        return {**vars(self), "net_bytes": net, "net_tokens": net // BYTES_PER_TOKEN}


def stats(since: float | None = None) -> dict[str, Any]:
    """`since` counts from the start of its day."""
    totals = _Sum()
    commands: dict[str, _Sum] = {}
    days: dict[str, _Sum] = {}
    shortfalls: dict[tuple[str, str], str] = {}
    whole = set()
    for entry in ledger.entries(time.strftime("%Y-%m-%d", time.localtime(since)) if since else ""):
        totals.add(entry)
        for sums, key in ((commands, entry.command), (days, entry.day)):
            (sums.get(key) or sums.setdefault(key, _Sum())).add(entry)
        if entry.kind == ledger.RUN and entry.printed >= entry.bytes_in:
            whole.add(entry.id)
        elif entry.kind in _WHY and entry.id not in whole:
            shortfalls[entry.id, _WHY[entry.kind]] = entry.command
    ranked = sorted(commands, key=lambda command: -abs(commands[command].as_dict()["net_bytes"]))
    latest = list(shortfalls.items())[::-1][:_MOST_SHORTFALLS]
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
        "fell_short_count": len({run_id for run_id, _ in shortfalls}),
        "fell_short": [{"id": run_id, "command": command, "why": why} for (run_id, why), command in latest],
    }
