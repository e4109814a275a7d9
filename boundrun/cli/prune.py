"""Delete runs that are past the retention settings. A run that is still going is never deleted."""

from boundrun.base.settings import MEANINGS, Settings
from boundrun.base.words import counted
from boundrun.cli.arguments import Parser
from boundrun.cli.output import emit, emit_json
from boundrun.store import checkpoints, gauges, looks, reads, searched_folders
from boundrun.store.retention import sweep

_EXAMPLES = """\
  boundrun prune --keep-days 2 --dry-run
  boundrun prune --all
"""


def parser() -> Parser:
    parser = Parser("prune", __doc__, _EXAMPLES)
    parser.add_argument("--keep-days", metavar="DAYS", help=MEANINGS["keep_days"])
    parser.add_argument("--keep-mb", metavar="MB", help=MEANINGS["keep_mb"])
    parser.add_argument("--all", action="store_true", help="delete every run, of every project")
    parser.add_argument("--dry-run", action="store_true", help="say what would be deleted")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    settings = Settings({"keep_days": 0 if args.all else args.keep_days, "keep_mb": args.keep_mb})
    swept = [sweep(root, settings.keep_days, settings.keep_mb, args.dry_run) for root in searched_folders()]
    if not args.dry_run:
        gauges.sweep(settings.keep_days)
        checkpoints.sweep(settings.keep_days)
        for root in searched_folders():
            reads.sweep(root, settings.keep_days)
            looks.sweep(root, settings.keep_days)
    runs, size = map(sum, zip(*swept, strict=True))
    if args.json:
        emit_json({"runs": runs, "bytes": size, "dry_run": args.dry_run})
    else:
        emit(f"{'Would delete' if args.dry_run else 'Deleted'} {counted(runs, 'run')}, {size:,} bytes.\n")
    return 0
