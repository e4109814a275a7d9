"""Does boundrun help? What it exists to prevent, counted in runs of tests and builds with it and without it."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from math import sqrt

from boundrun.audit.measures import Finding, Tariff, context_ends, share
from boundrun.hosts.conversation import Check, Conversation, Thread, Weights

# With fewer, one habit of one task decides a rate.
LEAST_CASES, LEAST_CONVERSATIONS = 20, 3
TOO_FEW, UNCLEAR = "too few to tell", "no clear difference"
RATES = ("piped", "hidden_failures", "reruns", "reruns_after_failure")
_Z = 1.96  # of a 95% interval
_MAY_EDIT = ("edit", "agent", "mcp")


@dataclass(slots=True)
class Run:
    conversation: int  # its place among those audited
    check: Check
    rerun_cost: float | None = None  # weighted; None unless it is a rerun
    was_run_again: bool = False
    with_boundrun: bool = False


def runs_in(conversations: list[Conversation], weights: Weights, set_up: Container[str] = ()) -> list[Run]:
    """Set up in a host, boundrun leaves no mark on most runs. So one unasked note marks the whole conversation.

    `set_up` has the ids of those that are known otherwise. Notes alone would pick the conversations with failures.
    """
    found = []
    for place, conversation in enumerate(conversations):
        is_set_up = any(
            thread.id in set_up or any(result.unasked for result in thread.results) for thread in conversation.threads
        )
        for thread in conversation.threads:
            for run in list(_runs(place, thread, weights)):
                run.with_boundrun = is_set_up or run.check.by_boundrun
                found.append(run)
    return found


def effect(runs: list[Run]) -> Finding:
    without, with_it = ([run for run in runs if run.with_boundrun == side] for side in (False, True))
    return {
        "basis": "estimated",
        **compared(without_boundrun=without, with_boundrun=with_it),
        "note": "This is no trial: the two sides did different work.",
    }


def compared(**sides: list[Run]) -> Finding:
    """Two sides. Each verdict says how the second differs from the first."""
    found = {name: _side(runs) for name, runs in sides.items()}
    first, second = found.values()
    return {**found, "verdicts": {name: _verdict(first[name], second[name]) for name in RATES}}


def _runs(conversation: int, thread: Thread, weights: Weights) -> Iterator[Run]:
    if not any(result.check for result in thread.results):
        return
    tariff, asked_together = Tariff(thread, weights), Counter(result.at for result in thread.results)
    prompts = iter(thread.prompts)
    prompt = next(prompts, None)
    since_edit: dict[int, tuple[Run, int]] = {}  # each command's latest run, and its place in the thread
    failing: dict[int, tuple[Run, int]] = {}  # by runner
    latest: dict[int, Run] = {}
    for result, end in zip(thread.results, context_ends(thread), strict=True):
        has_edited = result.may_edit or (result.kind in _MAY_EDIT and not result.failed)
        while prompt and prompt.at < result.at:  # the user may have edited
            has_edited, prompt = True, next(prompts, None)
        if has_edited:
            since_edit.clear()
            failing.clear()
        if not (check := result.check):
            continue
        if result.is_poll and (run := latest.get(check.command)):
            was = run.check
            run.check = replace(
                check, failed=was.failed or check.failed, hidden=(was.hidden or check.hidden) and not result.failed
            )
        else:
            run = latest[check.command] = Run(conversation, check)
            earlier, at = failing.get(check.runner) or since_edit.get(check.command) or (None, 0)
            if earlier and at < result.at:  # what one reply asks for at once is no reaction
                earlier.was_run_again = True
                call = weights.of(thread.calls[result.at - 1].usage) / asked_together[result.at]
                run.rerun_cost = call + result.tokens * tariff.stay(result.at, end)[1]
            yield run
        since_edit[check.command] = run, result.at
        if run.check.failed:
            failing[check.runner] = run, result.at
        else:
            failing.pop(check.runner, None)


def _side(runs: list[Run]) -> Finding:
    failures = [run for run in runs if run.check.failed]
    return {
        "runs": len(runs),
        "conversations": len({run.conversation for run in runs}),
        "piped": _rate(sum(run.check.piped for run in runs), runs),
        "hidden_failures": _rate(sum(run.check.hidden for run in failures), failures),
        "reruns": _rate(sum(run.rerun_cost is not None for run in runs), runs),
        "reruns_after_failure": _rate(sum(run.was_run_again for run in failures), failures),
        "reruns_weighted": round(sum(run.rerun_cost or 0 for run in runs)),
    }


def _rate(count: int, among: list[Run]) -> Finding:
    too_few = len(among) < LEAST_CASES or len({run.conversation for run in among}) < LEAST_CONVERSATIONS
    return {"count": count, "of": len(among), "rate": share(count, len(among)) if among else None, "too_few": too_few}


def _verdict(first: Finding, second: Finding) -> str:
    if first["too_few"] or second["too_few"]:
        return TOO_FEW
    (low, high), (second_low, second_high) = (_interval(each["count"], each["of"]) for each in (first, second))
    return "lower" if second_high < low else "higher" if second_low > high else UNCLEAR


def _interval(count: int, among: int) -> tuple[float, float]:
    """Wilson's."""
    middle, spread = count + _Z**2 / 2, _Z * sqrt(count * (among - count) / among + _Z**2 / 4)
    return (middle - spread) / (among + _Z**2), (middle + spread) / (among + _Z**2)
