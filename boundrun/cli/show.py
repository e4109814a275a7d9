"""Reopen a run's log. With no selection, a log that is too long comes as a wider summary."""

import argparse
import os
import shlex
import time
from collections.abc import Iterable
from itertools import chain

from boundrun.base import jsontext
from boundrun.base.errors import UsageError
from boundrun.base.settings import BYTES_PER_TOKEN, Settings
from boundrun.base.text import MOST_VIEW_BYTES
from boundrun.base.words import counted
from boundrun.cli.arguments import Parser, count, line_range
from boundrun.cli.output import Printed, emit, emit_json
from boundrun.hosts import identity
from boundrun.runner.closing import status
from boundrun.runner.digest import Output, analysed, digest
from boundrun.runner.result import Result, result_of
from boundrun.show import viewing
from boundrun.store import find, ledger
from boundrun.store.reading import Log
from boundrun.store.record import Record, load_if_sound

_EXAMPLES = """\
  boundrun show                          the latest run of this project
  boundrun show k3f9a --lines 30-527     a gap that a summary named
  boundrun show --grep 'timed? ?out' -C 3
  boundrun show k3f9a --cause 2
  boundrun show k3f9a --raw > build.log
"""
_USUAL_LINES = 40
_FOLLOW_S = 0.1


def parser() -> Parser:
    parser = Parser("show", __doc__, _EXAMPLES)
    parser.add_argument("run", nargs="?", metavar="RUN", help="an id, a unique prefix or a name; default: the latest")
    add_part = parser.one_of()
    add_part("--lines", metavar="A:B", help="these lines, counted from 1; also A-B, A: and :B")
    for end, which in (("--head", "first"), ("--tail", "last")):
        add_part(end, type=count, nargs="?", const=_USUAL_LINES, metavar="N", help=f"the {which} N lines (40)")
    add_part("--cause", type=count, metavar="N", help="the whole block of the Nth cause that --json lists")
    parser.add_argument("--grep", metavar="RE", help="lines that match, with their numbers")
    parser.add_argument("-i", "--ignore-case", action="store_true", help="for --grep")
    parser.add_argument("-C", "--context", type=count, default=0, metavar="N", help="lines around each match")
    parser.add_argument("--raw", action="store_true", help="the bytes as they were written, without a bound")
    parser.add_argument("--path", action="store_true", help="print the log's path")
    parser.add_argument("-f", "--follow", action="store_true", help="go on printing until the run ends")
    parser.add_argument("--redact", action="store_true", default=None, help="mask credentials")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    if args.json and (args.raw or args.follow):
        raise UsageError("--json cannot be combined with --raw or --follow")
    has_end = (args.head, args.cause) != (None, None) or (args.lines and not args.lines.endswith((":", "-")))
    if args.follow and has_end:
        raise UsageError("--follow goes on to the end of the log; start it with --tail N or --lines A:")
    settings = Settings({"redact": args.redact})
    record = find.resolve(args.run, settings.project, identity.current()[1])
    settings.redact = settings.redact or record.redact
    log = Log(record)
    if args.path:
        emit_json({"id": record.id, "log": record.log}) if args.json else emit(record.log + "\n")
        return 0
    try:
        _show(args, record, log, settings)
    finally:
        if not os.isatty(1):  # a person at a terminal costs no tokens
            host = identity.current()[0] or record.host
            ledger.note(
                ledger.SHOW, record, printed=min(Printed.bytes, identity.cut_of(host, False) or identity.HIGHEST_CUT)
            )
    return 0


def _show(args: argparse.Namespace, record: Record, log: Log, settings: Settings) -> None:
    search = args.grep is not None and viewing.Search(args.grep, args.ignore_case, args.context)
    chosen = _chosen_lines(args, record, log, settings)
    first, last = chosen or (1, None)
    if args.follow:
        _follow(record, log, first, args.raw, search or None, settings.redact)
    elif args.raw and not search:
        all(map(emit, log.chunks(log.offset_of(first), None if last is None else log.offset_of(last + 1))))
    elif chosen is None and not search and (args.json or not os.isatty(1)):
        _show_summary(record, log, settings, args.json)
    else:
        start, stop = log.offset_of(first), None if last is None else log.offset_of(last + 1)
        redact = settings.redact and not args.raw
        rows = viewing.rows(log.chunks(start, stop), first, redact, search or None, log.before(start))
        _show_rows(args, record, rows, last or log.lines)


def _chosen_lines(args: argparse.Namespace, record: Record, log: Log, settings: Settings) -> tuple[int, int] | None:
    if args.head is not None:
        return 1, args.head
    if args.tail is not None:
        return max(1, log.lines - args.tail + 1), log.lines
    if args.cause is not None:
        causes = record.cause_ranges
        if causes is None:
            causes = [cause["range"] for cause in analysed(Output(record, settings, log.chunks)).cause_list()]
        if not 1 <= args.cause <= len(causes):
            number = counted(len(causes), "cause") if causes else "no causes"
            raise UsageError(f"run {record.id} has {number}, counted from 1")
        first, last = causes[args.cause - 1]
        return first, last
    return None if args.lines is None else line_range(args.lines, log.lines, f"run {record.id}")


def _show_summary(record: Record, log: Log, settings: Settings, as_json: bool) -> None:
    def within(budget: int) -> Result:
        output = Output(record, settings.but(budget=budget, quiet=False), log.chunks)
        return result_of(record, digest(output, with_causes=as_json, wide=True), settings.redact)

    budget, record.bytes = MOST_VIEW_BYTES // BYTES_PER_TOKEN, log.size
    if not as_json:
        emit(within(budget).summary)
        return
    result = within(budget // 2)
    if _excess(result) > 0:  # JSON's escapes take up to three bytes for one
        result = within(budget // 6)
    while _excess(result) > 0 and result.causes:
        result.causes.pop()
    emit_json(result.as_dict())


def _excess(result: Result) -> int:
    return len(jsontext.dumps(result.as_dict())) + 1 - MOST_VIEW_BYTES


def _show_rows(args: argparse.Namespace, record: Record, rows: Iterable[viewing.Row], last: int) -> None:
    if args.raw:
        all(emit(row.printed() + "\n") for row in rows)
        return
    if os.isatty(1) and not args.json:
        _page(chain((row.printed() + "\n" for row in rows), [f"[boundrun] {record.id}: {status(record)}\n"]))
        return
    options = _repeated_options(args)
    taken, next_line = viewing.within_bound(rows, args.json, reserved=len(jsontext.dumps(options)))
    more = f"boundrun show {record.id} --lines {next_line}-{last} {options}".rstrip() if next_line else None
    if args.json:
        emit_json({"id": record.id, "lines": [row.as_dict() for row in taken], "more": more})
        return
    emit("".join(row.printed() + "\n" for row in taken))
    if cut := next((row for row in taken if row.cut), None):
        emit(f"[boundrun] a long line is cut. Whole: boundrun show {record.id} --lines {cut.number} --raw\n")
    if more:
        emit(f"[boundrun] stopped at {MOST_VIEW_BYTES:,} bytes. More: {more}\n")
    elif args.grep is not None and not taken:
        emit(f"[boundrun] no line of run {record.id} matches\n")


def _repeated_options(args: argparse.Namespace) -> str:
    """What the command that continues a selection has to say again."""
    words = ["--redact"] * bool(args.redact) + ["--json"] * args.json
    if args.grep is not None:
        words += [f"--grep={args.grep}", *["-i"] * args.ignore_case, *["-C", str(args.context)] * bool(args.context)]
    return shlex.join(words)


def _page(texts: Iterable[str]) -> None:
    import shutil
    import subprocess
    from contextlib import suppress

    pager = os.environ.get("PAGER") or ("less" if shutil.which("less") else "cat")
    # The user's own PAGER is a shell command by convention; the log reaches it only as input.
    with (
        suppress(BrokenPipeError),
        subprocess.Popen(pager, shell=True, stdin=subprocess.PIPE, env={"LESS": "FX", **os.environ}) as process,
    ):
        for text in texts:
            assert process.stdin
            process.stdin.write(text.encode())


def _follow(record: Record, log: Log, first: int, raw: bool, search: viewing.Search | None, redact: bool) -> None:
    offset = log.offset_of(first)
    while True:
        running = (load_if_sound(record.root, record.id) or record).is_running()
        size = os.fstat(log.fd).st_size
        stop = size if (raw and not search) or not running else log.end_of_last_whole_line(offset, size)
        if raw and not search:
            reading = all(map(emit, log.chunks(offset, stop)))
        else:
            rows = viewing.rows(log.chunks(offset, stop), first, redact and not raw, search, log.before(offset))
            reading = all(emit(row.printed() + "\n") for row in rows)
            first += sum(chunk.count(b"\n") for chunk in log.chunks(offset, stop))
        offset = stop
        if not (running and reading):
            break
        time.sleep(_FOLLOW_S)
    if not raw:
        emit(f"[boundrun] {status(load_if_sound(record.root, record.id) or record)}\n")
