"""What boundrun saved, net of the host's own truncation, closing lines and later `show` calls."""

import time
from typing import Any

from boundrun.audit.stats import stats
from boundrun.base.words import counted
from boundrun.cli.arguments import Parser, count
from boundrun.cli.output import emit, emit_json, emit_table

_EXAMPLES = """\
  boundrun stats
  boundrun stats --days 7 --json
"""
_COLUMNS = {
    "runs": "runs",
    "bytes in": "bytes_in",
    "baseline": "baseline_bytes",
    "printed": "printed_bytes",
    "shown later": "show_bytes",
    "net saving": "net_bytes",
}
_ROWS = 10
_DAY_S = 86400


def parser() -> Parser:
    parser = Parser("stats", __doc__, _EXAMPLES)
    parser.add_argument("--days", type=count, metavar="N", help="only the last N days, today included")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    found = stats(max(time.time() - (args.days - 1) * _DAY_S, 1) if args.days else None)
    totals = found["totals"]
    if args.json:
        emit_json(found)
    elif not found["by_day"]:
        emit("No runs yet.\n")
    else:
        emit(
            f"Net saving: {totals['net_bytes']:,} bytes, about {totals['net_tokens']:,} tokens, "
            f"in {counted(totals['runs'], 'run')} (estimated).\n"
            "The baseline is what the host would have delivered after its own truncation.\n"
        )
        if totals["piped_runs"]:
            emit(
                f"Behind the agent's pipes: {counted(totals['piped_runs'], 'run')}, with "
                f"{counted(totals['hidden_failures'], 'failure')} that the pipe would have hidden. "
                f"The notes cost {totals['note_bytes']:,} bytes and count as printed.\n"
            )
        _table("command", [*found["by_command"][:_ROWS], {"command": "all", **totals}])
        _table("day", found["by_day"][-_ROWS:])
        if found["fell_short"]:
            emit(f"\nThe summary fell short in {counted(found['fell_short_count'], 'run')}. The latest:\n")
            emit_table(("id", "command", "why"), [list(one.values()) for one in found["fell_short"][:_ROWS]])
    return 0


def _table(key: str, rows: list[dict[str, Any]]) -> None:
    emit("\n")
    emit_table((key, *_COLUMNS), [(row[key], *(f"{row[name]:,}" for name in _COLUMNS.values())) for row in rows])
