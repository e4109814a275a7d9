"""List recent runs, newest first."""

import shlex
import time
from itertools import islice

from boundrun.base.settings import Settings
from boundrun.base.text import fit, printable
from boundrun.base.words import duration
from boundrun.cli.arguments import Parser, count
from boundrun.cli.output import emit, emit_json, emit_table
from boundrun.runner.closing import status
from boundrun.store import find
from boundrun.store.record import Record

_EXAMPLES = """\
  boundrun list
  boundrun list --all -n 100 --json
"""


def parser() -> Parser:
    parser = Parser("list", __doc__, _EXAMPLES)
    parser.add_argument("-n", "--limit", type=count, default=20, metavar="N", help="how many (default 20)")
    parser.add_argument("--all", action="store_true", help="of every project, not only this one")
    parser.add_argument("--redact", action="store_true", default=None, help="mask credentials")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    settings = Settings({"redact": args.redact})
    records = list(islice(find.listed("all") if args.all else find.of_project(settings.project), args.limit))
    records = [record.masked() if settings.redact or record.redact else record for record in records]
    if args.json:
        emit_json([{**record.fields(), "running": record.is_running()} for record in records])
    elif records:
        emit_table(("id", "started", "status", "time", "lines", "command"), [_row(record) for record in records])
    else:
        emit("No runs are stored.\n" if args.all else "No runs of this project; --all lists those of others.\n")
    return 0


def _row(record: Record) -> tuple[str, ...]:
    return (
        record.id,
        time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(record.started)),
        status(record),
        "" if record.duration_s is None else duration(float(record.duration_s)),
        str(record.lines) if record.finished else "",
        fit(printable((f"({record.name}) " if record.name else "") + shlex.join(record.argv)), 100),
    )
