"""Reopen a run's log. With no selection, a log that is too long comes as a wider summary."""

import argparse
import os
import shlex
import signal
from collections.abc import Iterable, Iterator
from itertools import chain

from boundrun.base import jsontext, system
from boundrun.base.errors import UsageError, reason
from boundrun.base.lead import LONGEST_BYTES
from boundrun.base.settings import Settings
from boundrun.base.text import CUT
from boundrun.base.words import counted
from boundrun.capture import die_of
from boundrun.cli.arguments import Parser, count, line_range, seconds
from boundrun.cli.output import complain, emit, emit_json, page
from boundrun.cli.tally import count_look
from boundrun.hosts import identity
from boundrun.runner.closing import status
from boundrun.runner.digest import Output
from boundrun.show import viewing
from boundrun.show.follow import current, growth
from boundrun.store import find, ledger, looks
from boundrun.store.reading import Log
from boundrun.store.record import Record

_EXAMPLES = """\
  boundrun show                          the latest run of this project
  boundrun show k3f9a --lines 30-527     a gap that a summary named
  boundrun show --grep 'timed? ?out' -C 3
  boundrun show --causes
  boundrun show --test test_total
  boundrun show server --new
  boundrun show server --follow --until 'listening on' --timeout 30
  boundrun show k3f9a --raw > build.log
"""
_USUAL_LINES = 40
_LONG_END_BYTES = 1 << 22  # last lines that take more than this are not read from their start
_NOT_SEEN, _BAD_USAGE, _TIMED_OUT = 1, 2, 124


def parser() -> Parser:
    parser = Parser("show", __doc__, _EXAMPLES)
    add, add_part = parser.add_argument, parser.one_of()
    add("run", nargs="?", metavar="RUN", help="an id, a unique prefix or a name; default: the latest")
    add_part("--lines", metavar="A:B", help="these lines, counted from 1; also A-B, A: and :B")
    for end, which in (("--head", "first"), ("--tail", "last")):
        add_part(end, type=count, nargs="?", const=_USUAL_LINES, metavar="N", help=f"the {which} N lines (40)")
    add_part("--causes", type=count, nargs="?", const=1, metavar="FROM", help="the causes, with counts and places")
    add_part("--cause", type=count, metavar="N", help="the whole block of the Nth cause")
    add_part("--test", metavar="NAME", help="a failing test's whole block, with what it printed")
    add_part("--new", action="store_true", help="what came since this conversation last looked")
    add("--grep", metavar="RE", help="lines that match, with their numbers")
    add("-i", "--ignore-case", action="store_true", help="for --grep and --until")
    add("-C", "--context", type=count, default=0, metavar="N", help="lines around each match")
    add("--raw", action="store_true", help="the bytes as they were written, without a bound")
    add("--path", action="store_true", help="print the log's path")
    add("-f", "--follow", action="store_true", help="go on printing until the run ends")
    add("--until", metavar="RE", help="wait for a line that matches; exits 1 if the run ends without one")
    add("--timeout", type=seconds, metavar="S", help="stop waiting after S seconds; with --until, exit 124")
    add("--redact", action="store_true", default=None, help="mask credentials")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    args.follow |= args.until is not None
    if args.json and (args.raw or (args.follow and args.until is None)):
        raise UsageError("--json cannot be combined with --raw or --follow")
    has_end = {args.head, args.cause, args.causes, args.test} != {None} or (
        args.lines and not args.lines.endswith((":", "-"))
    )
    if args.follow and has_end:
        raise UsageError("--follow goes on to the end of the log; start it with --tail N, --lines A: or --new")
    if args.timeout is not None and not args.follow:
        raise UsageError("--timeout goes with --follow")
    settings, conversation = Settings({"redact": args.redact}), identity.current()[1]
    record = find.resolve(args.run, settings.project, conversation)
    viewer = _Viewer(args, record, settings.but(redact=settings.redact or record.redact), conversation)

    def on_end(number: int, _: object) -> None:  # as a host ends a --follow
        count_look(ledger.SHOW, record)
        die_of(number)

    signal.signal(signal.SIGTERM, on_end)
    try:
        return viewer.show()
    except UsageError as error:  # here, so that it is counted too
        complain(reason(error))
        return _BAD_USAGE
    finally:
        count_look(ledger.SHOW, record)


class _Viewer:
    def __init__(self, args: argparse.Namespace, record: Record, settings: Settings, conversation: str | None) -> None:
        self._args, self._record, self._settings, self._conversation = args, record, settings, conversation
        self._log, self._bound = Log(record), identity.view_bytes(settings.folder)
        self._search = None if args.grep is None else viewing.Search(args.grep, args.ignore_case, args.context)

    def show(self) -> int:
        args, log = self._args, self._log
        if args.path:
            emit_json({"id": self._record.id, "log": self._record.log}) if args.json else emit(self._record.log + "\n")
        elif args.causes is not None:
            self._show_causes()
        elif args.follow:
            return self._follow()
        elif args.new and not (args.raw or self._search):
            self._show_new(log.end_of_last_whole_line(0, log.size) if self._record.is_running() else log.size)
        elif args.tail and not args.raw and log.ends_in_a_long_line(args.tail, _LONG_END_BYTES + args.tail * 1000):
            self._show_long_end()
        elif (
            (spans := self._chosen_lines()) is None
            and not (args.raw or self._search)
            and (args.json or not system.is_terminal(1))
        ):
            from boundrun.show.summaries import wide_summary

            result = wide_summary(self._record, log, self._settings, args.json, self._bound)
            emit_json(result.as_dict()) if args.json else emit(result.summary)
            self._note_look(log.size)
        else:
            self._show_lines(spans or [(1, log.lines)])
        return 0

    def _note_look(self, reached: int) -> None:
        looks.note(self._record, self._conversation, reached)

    def _unseen_from(self) -> tuple[int, int]:
        """The offset and the line. A line of which only the start was seen comes again."""
        start = self._log.end_of_last_whole_line(0, seen := looks.offset(self._record, self._conversation))
        start = seen if seen >= self._log.size else start
        return start, 1 + sum(chunk.count(b"\n") for chunk in self._log.chunks(0, start))

    def _chosen_lines(self) -> list[tuple[int, int]] | None:
        args, record, log = self._args, self._record, self._log
        if args.head is not None:
            return [(1, args.head)]
        if args.tail is not None or args.new:
            return [(self._unseen_from()[1] if args.new else max(1, log.lines - args.tail + 1), log.lines)]
        if args.test is not None:
            from boundrun.show.causes import lines_of_test

            return lines_of_test(Output(record, self._settings, log.chunks).read(), args.test)
        if args.cause is not None:
            ranges = record.cause_ranges
            if ranges is None or args.cause > len(ranges):
                reading = Output(record, self._settings, log.chunks).read()
                ranges = [reading.range_of(cause.first) for cause in reading.listed_causes()]
            if not 1 <= args.cause <= len(ranges):
                raise UsageError(
                    f"run {record.id} has {counted(len(ranges), 'cause') if ranges else 'no causes'}, counted from 1"
                )
            return [(ranges[args.cause - 1][0], ranges[args.cause - 1][1])]
        return None if args.lines is None else [line_range(args.lines, log.lines, f"run {record.id}")]

    def _rows(self, start: int, stop: int, first: int) -> Iterator[viewing.Row]:
        redact = self._settings.redact and not self._args.raw
        return viewing.rows(self._log.chunks(start, stop), first, redact, self._search, self._log.before(start))

    def _show_lines(self, spans: list[tuple[int, int]]) -> None:
        args, record, log = self._args, self._record, self._log
        places = [(log.offset_of(first), log.offset_of(last + 1), first) for first, last in spans]
        rows = chain.from_iterable(self._rows(*place) for place in places)
        if args.raw:
            all(
                map(
                    emit, _printed(rows) if self._search else (data for place in places for data in log.raw(*place[:2]))
                )
            )
        elif system.is_terminal(1) and not args.json:
            page(chain(_printed(rows), [f"[boundrun] {record.id}: {status(record)}\n".encode()]))
        else:
            self._show_bounded(rows, spans[-1][1])
        if args.new or (args.tail is not None and not self._search):
            self._note_look(places[-1][1])

    def _show_bounded(self, rows: Iterable[viewing.Row], last: int) -> None:
        args, record = self._args, self._record
        words = ["--redact"] * bool(args.redact) + ["--json"] * args.json  # what a command that goes on says again
        if args.grep is not None:
            words += [
                f"--grep={args.grep}",
                *["-i"] * args.ignore_case,
                *["-C", str(args.context)] * bool(args.context),
            ]
        options = shlex.join(words)
        taken, next_line = viewing.within_bound(rows, args.json, self._bound - len(jsontext.dumps(options)))
        more = f"boundrun show {record.id} --lines {next_line}-{last} {options}".rstrip() if next_line else None
        if args.json:
            emit_json({"id": record.id, "lines": [row.as_dict() for row in taken], "more": more})
            return
        emit(b"".join(_printed(taken)))
        if cut := next((row for row in taken if row.cut), None):
            emit(f"[boundrun] a long line is cut. Whole: boundrun show {record.id} --lines {cut.number} --raw\n")
        if more:
            emit(f"[boundrun] stopped at {self._bound:,} bytes. More: {more}\n")
        elif args.grep is not None and not taken:
            emit(f"[boundrun] no line of run {record.id} matches\n")

    def _show_long_end(self) -> None:
        """Without counting the lines, which would take as long as the log is large."""
        log, size = self._log, self._settings.budget_bytes // 2
        rows = list(self._rows(log.size - LONGEST_BYTES - size, log.size, 1))[-self._args.tail :]
        text = "\n".join(row.text for row in rows)[-size:]
        if self._args.json:
            emit_json({"id": self._record.id, "lines": [{"number": None, "text": CUT + text}], "more": None})
        else:
            emit(f"{CUT}{text}\n[boundrun] very long lines are cut. Whole: boundrun show {self._record.id} --raw\n")

    def _show_causes(self) -> None:
        from boundrun.show.causes import listing

        record, room = self._record, self._bound - viewing.ROOM_FOR_NOTES
        reading = Output(record, self._settings, self._log.chunks).read()
        causes, taken, more = reading.listed_causes(), [], None
        for number, line in listing(reading, max(self._args.causes, 1)):
            taken.append(
                jsontext.dumps({"number": number, **reading.described(causes[number - 1])}) if self._args.json else line
            )
            if (room := room - len(taken[-1].encode()) - 2) < 0:
                taken, more = taken[:-1], f"boundrun show {record.id} --causes {number}"
                break
        if self._args.json:
            emit_json({"id": record.id, "causes": list(map(jsontext.loads, taken)), "more": more})
        else:
            way_on = f" More: {more}" if more else f" One in full: boundrun show {record.id} --cause N" * bool(causes)
            emit("".join(f"{line}\n" for line in taken) + f"[boundrun] {counted(len(causes), 'cause')}.{way_on}\n")

    def _show_new(self, stop: int, verdict: str = "", **facts: object) -> None:
        from boundrun.show.summaries import summary_of_part

        record, (start, first) = current(self._record), self._unseen_from()
        lines = 1 + sum(chunk.count(b"\n") for chunk in self._log.chunks(start, stop - 1)) if stop > start else 0
        text = summary_of_part(record, self._log, self._settings, start, stop, first) if lines else ""
        self._note_look(stop)
        if self._args.json:
            emit_json(
                {"id": record.id, "first": first, "count": lines, "summary": text, "status": status(record), **facts}
            )
        else:
            news = f"lines {first}-{first + lines - 1} are new" if lines else "nothing new"
            emit(f"{text}[boundrun] {verdict}{news}; {status(record)}\n")

    def _follow(self) -> int:
        args, log, search = self._args, self._log, self._search
        first = (self._chosen_lines() or [(1, 0)])[0][0]
        stretches = growth(self._record, log, log.offset_of(first), not args.raw or bool(search), args.timeout)
        if args.until is not None:
            return self._wait(stretches, first)
        for start, stop in stretches:
            if not all(
                map(emit, log.raw(start, stop) if args.raw and not search else _printed(self._rows(start, stop, first)))
            ):
                break
            first += sum(chunk.count(b"\n") for chunk in log.chunks(start, stop))
        if not args.raw:
            emit(f"[boundrun] {status(current(self._record))}\n")
        return 0

    def _wait(self, stretches: Iterable[tuple[int, int]], first: int) -> int:
        """Prints only when the wait is over, and then what is new, within a run's budget."""
        log, ready, stop = self._log, None, 0
        wanted = viewing.Search(self._args.until, self._args.ignore_case, 0, "--until")
        for start, stop in stretches:
            size = os.fstat(log.fd).st_size  # a prompt has no line end
            rows = viewing.rows(log.chunks(start, size), first, self._settings.redact, wanted, log.before(start))
            if ready := next(rows, None):
                stop = size
                break
            first += sum(chunk.count(b"\n") for chunk in log.chunks(start, stop))
        log.size = stop
        is_late = not ready and current(self._record).is_running()
        verdict = (
            f"line {ready.number} matches: {ready.text}\n[boundrun] "
            if ready
            else f"no line matches{' yet' * is_late}; "
        )
        self._show_new(stop, verdict, match=ready and ready.as_dict())
        return 0 if ready else _TIMED_OUT if is_late else _NOT_SEEN


def _printed(rows: Iterable[viewing.Row]) -> Iterator[bytes]:
    return ((row.printed() + "\n").encode(errors="replace") for row in rows)
