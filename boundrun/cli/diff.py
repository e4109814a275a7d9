"""The failures that were fixed, are new, changed or unchanged between two runs."""

from boundrun.base.errors import UsageError
from boundrun.base.settings import MEANINGS, Settings
from boundrun.base.text import fit, printable
from boundrun.cli.arguments import Parser
from boundrun.cli.output import emit, emit_json
from boundrun.cli.tally import count_look
from boundrun.history import snapshot
from boundrun.history.compare import FATES, Comparison
from boundrun.history.earlier import id_before, previous_run, run_called
from boundrun.history.failures import Failure
from boundrun.hosts import identity
from boundrun.runner.closing import status
from boundrun.store import find, ledger
from boundrun.store.record import Record

_EXAMPLES = """\
  boundrun diff                  the latest run against what was known before it
  boundrun diff k3f9a            that run against the latest of its command
  boundrun diff k3f9a m7x2c --json
"""
_MOST_LISTED = 1000
_ROOM_FOR_A_COUNT = 45


def parser() -> Parser:
    parser = Parser("diff", __doc__, _EXAMPLES)
    parser.add_argument("before", nargs="?", metavar="A", help="the earlier run")
    parser.add_argument("after", nargs="?", metavar="B", help="the later run")
    parser.add_argument("--budget", metavar="TOKENS", help=MEANINGS["budget"])
    parser.add_argument("--redact", action="store_true", default=None, help=MEANINGS["redact"])
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_intermixed_args(arguments)
    settings = Settings({"budget": args.budget, "redact": args.redact})
    before, after, tests = _runs(args.before, args.after, settings)
    redact = settings.redact or before.redact or after.redact
    then = snapshot.load(before, settings)
    tests = [one for one in then.failures if one.is_test] if tests is None else tests
    comparison = Comparison(tests, then, snapshot.fresh(after, settings))
    found: dict[str, list[Failure]] = {fate: getattr(comparison, fate) for fate in FATES}
    if args.json:
        lists = {fate: [_entry(one, redact) for one in failures[:_MOST_LISTED]] for fate, failures in found.items()}
        counts = {fate: len(failures) for fate, failures in found.items()}
        emit_json({"before": before.id, "after": after.id, "counts": counts, **lists})
    else:
        closing = f"[boundrun] {before.id} ({status(before)}) to {after.id} ({status(after)}): {comparison.counts()}\n"
        emit(_listing(found, settings.budget_bytes - len(closing), redact) + closing)
    count_look(ledger.EXTRA, after)
    return 0


def _runs(first: str | None, second: str | None, settings: Settings) -> tuple[Record, Record, list[Failure] | None]:
    """With them the project's known failures before the later one, unless two runs are meant."""
    named = find.resolve(first, settings.project, identity.current()[1])
    if second:
        return named, find.resolve(second, settings.project), None
    latest = previous_run(Record(argv=named.argv, cwd=named.cwd, conversation=named.conversation)) if first else None
    if latest and latest.id != named.id:
        return named, latest, None
    known = snapshot.load(named, settings).known_before
    if earlier := run_called(known[0].run if known else id_before(named)):
        return earlier, named, known or None
    raise UsageError(f"no earlier run of {named.id}'s command is stored; name two runs: boundrun diff A B")


def _entry(failure: Failure, redact: bool) -> dict[str, str | None]:
    texts = {"name": failure.label, "file": failure.file, "headline": failure.headline, "handler": failure.tool}
    return {key: printable(text, redact) or None for key, text in texts.items()}


def _listing(found: dict[str, list[Failure]], room: int, redact: bool) -> str:
    """One line of each fate in turn, so that a flood of one cannot hide another."""
    found = {fate: failures for fate, failures in found.items() if failures}
    room -= _ROOM_FOR_A_COUNT * len(found)
    lines: dict[str, list[str]] = {fate: [] for fate in found}
    for turn in range(max(map(len, found.values()), default=0)):
        for fate, failures in found.items():
            if turn == len(lines[fate]) < len(failures):
                failure = failures[turn]
                said = (
                    ""
                    if fate in ("fixed", "not_reached") or failure.headline in failure.label
                    else f": {failure.headline}"
                )
                line = fit(f"{fate.replace('_', ' ')}: {printable(failure.label + said, redact)}", 240) + "\n"
                if len(line.encode()) <= room:
                    room -= len(line.encode())
                    lines[fate].append(line)
    for fate, failures in found.items():
        if more := len(failures) - len(lines[fate]):
            lines[fate].append(f"[boundrun] {more} more {fate.replace('_', ' ')}\n")
    return "".join(line for listed in lines.values() for line in listed)
