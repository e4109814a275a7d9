"""One audit from end to end, for `audit` and `report`: its options, the reading, and every section of findings."""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from boundrun.audit import advice, bill, counts, effect, money, profile, rent, replay, saving, setup, split, transcripts
from boundrun.audit.checks import Examiner
from boundrun.audit.estimate import Estimator
from boundrun.base import dates, system
from boundrun.base.errors import UsageError, reason
from boundrun.base.masking import redacted
from boundrun.base.project import project_of
from boundrun.base.settings import Settings
from boundrun.hosts import hosts_with
from boundrun.hosts.conversation import Conversation, Weights
from boundrun.hosts.inventory import Inventory
from boundrun.store import last_setup, ledger

_WINDOW = re.compile(r"(\d[\d_]{0,11}(?:\.\d+)?)([km]?)", re.I)
_LEAST_WINDOW = 1000  # a smaller number is a slip, such as 150 for 150K
_SCALES = {"": 1, "k": 1000, "m": 1_000_000}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="transcripts, or folders of them (default: the hosts' usual folders)")
    add("--since", type=dates.start_of, metavar="DATE", help="from this date on: 2026-03-14, yesterday, 7d")
    add("--until", type=dates.end_of, metavar="DATE", help="up to this date, which is included")
    add("--project", metavar="DIR", help="only conversations that started in this folder or below it")
    add("--replay", nargs="*", metavar="WINDOWS", help="replay under other policies (default windows: 400K,250K,150K)")
    add("--evict-after", type=_call_counts, metavar="N,...", help="replay with tool output evicted after N calls (10)")
    add("--split", type=dates.start_of, metavar="DATE", help="compare conversations before and after this date")
    add("--setup", action="store_true", help="the fixed cost of instructions, memory, skills and MCP servers")
    add(
        "--provider", type=str.lower, choices=money.PROVIDERS, help="whose prices to use (default: anthropic or openai)"
    )
    add("--redact", action="store_true", default=None, help="mask credentials")


def gather(
    args: argparse.Namespace, settings: Settings, *, remember_setup: bool = False
) -> tuple[dict[str, Any], list[Conversation]]:
    """The object that `audit --json` prints. With `remember_setup`, the next drift is measured from now."""
    paths, policies = _paths_and_policies(args)
    if args.since is not None and args.until is not None and args.since > args.until:
        raise UsageError("--since is later than --until")
    project = args.project and os.path.abspath(os.path.expanduser(args.project))
    estimator, examiner = Estimator(settings), Examiner(settings)
    with _progress_bar() as on_progress:
        reading = transcripts.read(
            paths,
            since=args.since,
            until=args.until,
            project=project,
            summarise=estimator,
            examine=examiner,
            on_progress=on_progress,
        )
    conversations = reading.conversations
    weights = weights_of(settings)
    accounts = bill.accounts(conversations, weights)
    runs = effect.runs_in(conversations, weights, _with_watched_pipes())
    found: dict[str, Any] = {
        "totals": counts.totals(conversations),
        "basis": {"totals": "reported", "bill": "estimated", "advice": "estimated"},  # the others have their own
        "bill": bill.parts(accounts),
        "advice": advice.advice(accounts, weights, runs),
        "overcount": counts.overcount(conversations),
        "uncounted_output": counts.uncounted_output(conversations),
        "profile": profile.profile(conversations, weights),
        "money": money.money(conversations, args.provider),
        "rent": rent.rent(conversations, weights),
        "saving": saving.would_have_saved(conversations, weights),
        "effect": effect.effect(runs),
        "skipped_rows": reading.skipped_rows,
        "damage": [asdict(damage) for damage in reading.damage],
        "looked_in": reading.looked_in,
        "files": reading.files,
        "engine_seconds": round(estimator.seconds + examiner.seconds, 3),
    }
    if policies is not None:
        found["replay"] = replay.replay(conversations, weights, **policies)
    if args.split is not None:
        found["split"] = split.split(conversations, weights, args.split, runs)
    if args.setup:
        found["setup"] = _setup(project or settings.folder, conversations, remember_setup)
    return (_redacted(found) if settings.redact else found), conversations


def weights_of(settings: Settings) -> Weights:
    return Weights(
        settings.weight_cache_read,
        settings.weight_cache_write_5m,
        settings.weight_cache_write_1h,
        settings.weight_output,
    )


def _with_watched_pipes() -> set[str]:
    """The conversations in which boundrun watched a pipe, which it does only where it is set up."""
    try:
        return {entry.conversation for entry in ledger.entries() if entry.kind in (ledger.PIPED, ledger.HIDDEN)}
    except OSError:  # the transcripts are enough for an audit
        return set()


def _paths_and_policies(args: argparse.Namespace) -> tuple[list[str], dict[str, tuple[int, ...]] | None]:
    """The words after --replay are windows, or else paths: `audit --replay PATH` means what it seems to."""
    paths, windows = list(args.paths), []
    for word in args.replay if isinstance(args.replay, list) else []:
        if sizes := _windows(word):
            windows += sizes
        elif os.path.exists(word):
            paths.append(word)
        else:
            raise UsageError(f"--replay: {word!r} is neither a path nor windows such as 400K,250000 (at least 1K each)")
    paths = [os.path.expanduser(path) for path in paths]
    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"{path}: no such file or folder")
    if args.replay in (None, False) and not args.evict_after:
        return paths, None
    given = {"windows": windows, "evict_after": args.evict_after}
    return paths, {name: tuple(dict.fromkeys(values)) for name, values in given.items() if values}


def _windows(text: str) -> list[int]:
    """Empty unless every part is a size."""
    parts = [_WINDOW.fullmatch(part.strip()) for part in text.strip(",").split(",")]
    sizes = [round(float(part[1].replace("_", "")) * _SCALES[part[2].lower()]) if part else 0 for part in parts]
    return sizes if min(sizes) >= _LEAST_WINDOW else []


def _call_counts(text: str) -> list[int]:
    parts = [part.strip() for part in text.split(",")]
    if not all(part.isdecimal() and len(part) < 10 and int(part) for part in parts):
        raise argparse.ArgumentTypeError(f"needs numbers of calls from 1 up, such as 5,20, not {text!r}")
    return [int(part) for part in parts]


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not system.is_terminal(2):
        yield None
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        task = bar.add_task("Reading transcripts", total=None)
        yield lambda done, in_all: bar.update(task, completed=done, total=in_all)


def _setup(folder: str, conversations: list[Conversation], remember: bool) -> dict[str, Any]:
    inventory = Inventory()
    for host in hosts_with("fixed_cost"):
        host.module("fixed_cost").add_to(inventory, project_of(folder), folder)
    found = {"folder": folder, **setup.setup(inventory, conversations, last_setup.load(folder)), "not_saved": None}
    if remember:
        try:
            last_setup.save(folder, setup.snapshot(inventory))
        except OSError as error:
            found["not_saved"] = reason(error)
    return found


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {_redacted(key): _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    return redacted(value) if isinstance(value, str) else value
