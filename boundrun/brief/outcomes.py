"""How each command's last run went, from the store's record where there is one, else from the transcript."""

import re
import shlex
from collections.abc import Iterable
from itertools import islice

from boundrun.base.errors import UsageError
from boundrun.base.settings import Settings
from boundrun.base.shell import as_argv, is_script
from boundrun.brief.commands import is_named_like_a_check, key_of, last_step
from boundrun.brief.quotes import one_line
from boundrun.brief.work import LARGE_BYTES, Ran, Work
from boundrun.history.compare import Comparison
from boundrun.history.earlier import run_called
from boundrun.history.failures import GENERIC, Failure
from boundrun.history.snapshot import Fresh
from boundrun.rules.catalogue import Catalogue
from boundrun.runner import launch
from boundrun.store.reading import Log
from boundrun.store.record import Record
from boundrun.summary import engine
from boundrun.summary.find.reading import Reading

# Reading an output takes time, and no brief has room for more.
_MOST_FAILED, _MOST_PASSED, _MOST_RUNS = 12, 25, 500
_COPY = "[transcript]"
_CLOSING = re.compile(r"(?m)^\[boundrun\] exit [^\n]{0,200} boundrun show (\w+)")
_CHECKS = ("test", "build", "lint")


def add_runs(work: Work, runs: Iterable[Record]) -> None:
    """`runs` come newest first. One that is no older than the transcript's entry takes its place."""
    for ran in work.commands.values():
        ran.run = ran.run or "".join(_CLOSING.findall(ran.output)[-1:])
    told = {ran.run for ran in work.commands.values()}
    seen = set()
    for record in islice(runs, _MOST_RUNS):
        command = _command_of(record)
        key = key_of(command, record.cwd)
        known = work.commands.get(key)
        if known and record.argv[:1] == [_COPY]:
            if (record.exit, record.bytes) == (known.exit, len(known.output.encode(errors="replace"))):
                known.run = known.run or record.id
            continue
        is_news = record.finished and key not in seen and record.id not in told
        if is_news and (known is None or record.started >= known.began):
            command = known.command if known else command
            work.commands[key] = Ran(command, record.cwd, record.started, record.exit, run=record.id)
        seen.add(key)
    work.commands = dict(sorted(work.commands.items(), key=lambda item: item[1].began))


def judge(work: Work, settings: Settings, host: str | None, conversation: str | None) -> None:
    """Drops every output. A failure that only the transcript holds is stored first, so that `show` can open it."""
    left, later = {True: _MOST_FAILED, False: _MOST_PASSED}, list[Fresh]()
    for ran in reversed(work.commands.values()):
        if not ran.is_judged:
            ran.failed = bool(ran.exit)
            left[ran.failed] -= 1
            if left[ran.failed] >= 0:
                _judge(ran, work, settings, later)
                if ran.failed and ran.output and not ran.run:
                    ran.run = _stored(ran, settings, host, conversation)
        ran.command, ran.output, ran.is_judged = one_line(ran.command), "", True
        if ran.run and not run_called(ran.run):
            ran.run = ""


def _command_of(record: Record) -> str:
    return record.argv[-1] if record.argv[:1] == [_COPY] or is_script(record.argv) else shlex.join(record.argv)


def _judge(ran: Ran, work: Work, settings: Settings, later: list[Fresh]) -> None:
    """`later` are the runs since, newest first. This one is added to them."""
    record = run_called(ran.run)
    catalogue = Catalogue(settings, last_step(ran.command))
    try:
        if record is None:
            ran.run = ""
            reading = engine.read([ran.output.encode(errors="replace")], catalogue, exit=ran.exit, redact=True)
        else:
            with Log(record) as log:
                reading = engine.read(
                    log.chunks(), catalogue, exit=record.exit, cut_short=record.cut_short, redact=True
                )
            if record.bytes > LARGE_BYTES and not record.untouched:
                work.large.setdefault(one_line(ran.command), record.bytes)
    except (UsageError, OSError):  # pruned just now
        return
    fresh = Fresh(reading, record or Record(argv=as_argv(ran.command), cwd=ran.folder))
    failures = fresh.snapshot.failures
    if reading.is_content:  # a search that finds nothing has not failed, and a log that is shown is no test run
        ran.failed = ran.failed and bool(len(reading.lines))
    else:
        is_known = any(handler.kind in _CHECKS for handler in reading.tools.handlers)
        ran.is_check = is_known or is_named_like_a_check(ran.command)
        # Behind `| tail` or `|| true` the status is not the tool's.
        ran.failed = ran.failed or (is_known and ran.exit == 0 and bool(failures))
    tests = still = [failure for failure in failures if failure.is_test]
    for run in reversed(later) if tests else ():
        comparison = Comparison(still, None, run)
        still = [one for one in still if one not in comparison.fixed]
    later.append(fresh)
    ran.failed &= bool(still) or len(tests) < len(failures) or not tests
    ran.cause = one_line(_first_cause(reading) if still == tests else _first_of(still)) if ran.failed else ""


def _first_of(tests: list[Failure]) -> str:
    """Of those that no later run has passed."""
    return "".join(f"{one.label}: {one.headline}" for one in tests[:1]) + f" (and {len(tests) - 1} more)" * (
        len(tests) > 1
    )


def _first_cause(reading: Reading) -> str:
    causes = [cause for cause in reading.cause_list() if cause["severity"] == "error"]
    if not causes:
        return next((text for text in reversed(reading.lines.texts) if text.strip()), "")
    first = causes[0]
    headline = re.sub(r"^\w\s{2,}", "", first["headline"])  # without a margin
    place = f"{first['file']}:{first['line']}" if first["line"] else first["file"]
    named = [part for part in (first["name"], place) if part and part not in headline]
    # Beside failures that a handler knows, an alarming line is seldom one more.
    known = [cause for cause in causes if cause["handler"] != GENERIC]
    others = sum(cause["count"] for cause in known or causes) - 1
    return ": ".join([*named, headline]) + f" (and {others} more)" * (others > 0)


def _stored(ran: Ran, settings: Settings, host: str | None, conversation: str | None) -> str:
    """Under a name of its own, since the host may have cut it and so no later run should be compared with it."""
    record = Record(argv=[_COPY, ran.command], exit=ran.exit, host=host, conversation=conversation, untouched=True)
    try:
        chunks = [ran.output.encode(errors="replace")]
        return launch.take_in(record, settings.but(folder=ran.folder), chunks).result.id or ""
    except OSError:
        return ""
