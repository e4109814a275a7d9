"""Write the savings, the audit and recent runs as one HTML file that needs no network. Credentials are masked."""

import os
import webbrowser
from pathlib import Path

from boundrun.audit import gather, stats
from boundrun.base import files
from boundrun.base.errors import UsageError, reason
from boundrun.base.settings import Settings
from boundrun.cli.arguments import Parser
from boundrun.cli.output import complain, emit, emit_json
from boundrun.report.page import render
from boundrun.report.recent import recent_runs

_EXAMPLES = """\
  boundrun report --open
  boundrun report --since 7d --project . -o week.html
  boundrun report --replay 300K,100K --split 2026-03-14
"""
_USUAL_FILE = "boundrun-report.html"


def parser() -> Parser:
    parser = Parser("report", __doc__, _EXAMPLES)
    parser.add_argument("-o", "--output", default=_USUAL_FILE, metavar="FILE", help=f"default: {_USUAL_FILE}")
    parser.add_argument("--open", action="store_true", help="open it in a browser")
    gather.add_arguments(parser)
    parser.set_defaults(replay=[], setup=True)
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    path = Path(os.path.abspath(os.path.expanduser(args.output)))
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise UsageError(f"{path} is not a plain file; name another with -o")
    settings = Settings()
    for problem in settings.problems:
        complain(f"setting ignored: {problem}")
    settings.redact = False  # the page masks for itself, and needs a label's own length to tell that it was cut
    audit, conversations = gather.gather(args, settings)
    project = args.project and os.path.abspath(os.path.expanduser(args.project))
    runs, has_older_runs = recent_runs(settings, args.since, args.until, project)
    page = render(
        audit,
        conversations,
        stats.stats(args.since, args.until, project),
        runs,
        has_older_runs=has_older_runs,
        budget=settings.budget,
        since=args.since,
        until=args.until,
        project=project,
    )
    try:
        files.replace(str(path), page)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {reason(error)}") from None
    if args.json:
        emit_json({"path": str(path), "bytes": len(page), "conversations": len(conversations), "runs": len(runs)})
    else:
        emit(f"{path}\n")
    if args.open and not webbrowser.open(path.as_uri()):
        complain("no browser was found; open the file yourself")
    return 0
