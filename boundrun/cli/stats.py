"""What boundrun saved, net of the host's own truncation, closing lines and later `show` calls."""

import time
from typing import Any

from boundrun.audit.stats import remarks, stats
from boundrun.base import dates, files
from boundrun.base.words import counted
from boundrun.cli.arguments import Parser, count
from boundrun.cli.output import emit, emit_json, emit_table

_EXAMPLES = """\
  boundrun stats
  boundrun stats --days 7 --json
  boundrun stats --since 2026-03-14 --project .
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
    add, add_start = parser.add_argument, parser.one_of()
    add_start("--days", type=count, metavar="N", help="only the last N days, today included")
    add_start("--since", type=dates.start_of, metavar="DATE", help="from this date on: 2026-03-14, yesterday, 7d")
    add("--until", type=dates.end_of, metavar="DATE", help="up to this date, which is included")
    add("--project", type=files.absolute, metavar="DIR", help="only runs in this folder or below it")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    if args.days:
        first_day = time.localtime(max(time.time() - (args.days - 1) * _DAY_S, _DAY_S))
        args.since = dates.start_of(time.strftime("%Y-%m-%d", first_day))
    if args.since is not None and args.until is not None and args.since > args.until:
        parser().error("the start is later than --until")
    found = stats(args.since, args.until, args.project)
    remarked = "".join(f"{remark}\n" for remark in remarks(found))
    totals = found["totals"]
    if args.json:
        emit_json(found)
    elif not found["by_day"]:
        is_all = (args.since, args.until, args.project) == (None, None, None)
        emit(("No runs yet. Make one with: boundrun -- npm test\n" if is_all else "No runs match.\n") + remarked)
    else:
        emit(
            f"Net saving: {totals['net_bytes']:,} bytes, about {totals['net_tokens']:,} tokens, "
            f"in {counted(totals['runs'], 'run')} (estimated).\n"
            "The baseline is what the host would have delivered after its own truncation.\n"
        )
        emit(remarked)
        _table("command", [*found["by_command"][:_ROWS], {"command": "all", **totals}])
        _table("day", found["by_day"][-_ROWS:])
        if found["fell_short"]:
            runs = counted(found["fell_short_count"], "run")
            emit(f"\nThe summary fell short in {runs}. The latest, which `boundrun show ID` opens:\n")
            emit_table(("id", "command", "why"), [list(one.values()) for one in found["fell_short"][:_ROWS]])
    return 0


def _table(key: str, rows: list[dict[str, Any]]) -> None:
    emit("\n")
    emit_table((key, *_COLUMNS), [(row[key], *(f"{row[name]:,}" for name in _COLUMNS.values())) for row in rows])
