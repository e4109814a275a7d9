"""What to change, and what each change alone would have saved. The savings overlap, so they do not add up."""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from boundrun.audit import bill
from boundrun.audit.effect import Run
from boundrun.audit.measures import (
    FIVE_MINUTES,
    HOUR,
    Finding,
    Tariff,
    added,
    context_ends,
    gap_between,
    share,
    uses_cache,
)
from boundrun.audit.quality import waste
from boundrun.audit.replay import CompactionCost, compaction_cost, saved_by_window
from boundrun.audit.saving import tokens_saved
from boundrun.audit.waste import OVERSIZED_TOKENS
from boundrun.hosts import host_called
from boundrun.hosts.conversation import Thread, Weights

LARGE_SHARE = 0.05  # a part this large always gets advice
LEAST_SHARE = 0.005  # a change that saves less is not worth a line
WINDOW = 150_000  # the smallest of the replay's: below it, compactions come too often to work
_ENOUGH = 1 / 10  # of a large part: if no calculated change saves that, a guessed one is added
_ASSUMED_CUT = 1 / 4  # where transcripts cannot show how much of a part was needed


class Change(NamedTuple):
    text: str
    assumes: str
    is_guess: bool = False  # its saving is `_ASSUMED_CUT` of its parts


def _guess(text: str, what: str) -> Change:
    return Change(text, f"that a quarter of {what} could have gone", is_guess=True)


_NO_EXCESS = f"that no repeat and nothing past {OVERSIZED_TOKENS:,} tokens was needed"
_BOUNDRUN = Change("Have boundrun summarise commands' output: `boundrun init`.", "no extra `show` or rerun")
_BY_KIND = {
    "shell": Change("Have commands print less: ask for a range, a count or names.", _NO_EXCESS),
    "read": Change("Read outlines and ranges, and no unchanged file twice.", _NO_EXCESS),
    "search": Change("Narrow searches, or list the files' names first.", _NO_EXCESS),
    "hook": Change("Have hooks say less, and only what has changed.", _NO_EXCESS),
    "agent": Change("Ask subagents for short reports.", _NO_EXCESS),
}
_OTHER_TOOL = Change("Ask MCP servers and other tools for fewer items or fields.", _NO_EXCESS)
_FEWER_RESULTS = _guess("Leave exploring to subagents, and clear the context between tasks.", "these results")
_LESS_OUTPUT = _guess("Lower the reasoning effort for routine work, and ask for edits, not whole files.", "the output")
_CLEAR = _guess("Between unrelated tasks, clear the context instead of compacting it.", "this cost")
_WHEN_LARGE = {
    bill.FIXED: _guess("Trim instructions, skills and MCP servers: `boundrun audit --setup`.", "the start"),
    bill.OWN: _LESS_OUTPUT,
    bill.OUTPUT: _LESS_OUTPUT,
    bill.USER: _guess("Name files and logs in a prompt instead of pasting them.", "this text"),
    bill.ATTACHED: _guess("Trim hooks, skills' bodies and files attached to prompts.", "this text"),
    bill.KEPT: _CLEAR,
    bill.COMPACTED: _CLEAR,
    bill.INHERITED: _guess("Start a new conversation for a new task, instead of a fork or an old one.", "this history"),
    bill.EXPIRED: _guess("Keep pauses and commands shorter than the cache lasts.", "these pauses"),
    bill.SHORTENED: _guess("Rewind less far, and leave earlier results in place.", "these rewrites"),
    bill.NO_CAUSE: _guess("Change no tools, MCP servers or settings within a conversation.", "these rewrites"),
}
_ONE_MODEL = Change("Choose the model at a conversation's start, or just after a compaction.", "no such rewrite")
_HOUR_CACHE = Change("Use the cache that lasts an hour.", "every write at its higher price")
_BEFORE_A_BREAK = Change("Compact before a break, while the cache is warm.", "that every break was foreseen")
_CACHING = Change("Turn on prompt caching: some calls used none.", "that the provider offers it")
_NO_RERUN = Change("Have the agent keep a test's whole output instead of running it again.", "no rerun without an edit")
_EARLIER = Change(f"Compact or clear at {WINDOW:,} tokens of context.", "the same work, as `--replay` does")

Saving = tuple[Change, str | None, float]  # with the part that it comes off, or None for all


def advice(accounts: list[bill.Account], weights: Weights, runs: list[Run]) -> list[Finding]:
    """The most valuable first. Each has `change`, the `parts` that it shrinks, `weighted`, `share` and `assumes`."""
    threads, parts = [account.thread for account in accounts], bill.by_part(accounts)
    whole, cost = sum(parts.values()), compaction_cost(threads)
    by_change: dict[Change, dict[str | None, float]] = defaultdict(lambda: defaultdict(float))
    for account in accounts:
        for change, part, saved in (*_on_results(account, weights), *_on_the_cache(account, weights, cost)):
            by_change[change][part] += saved
    by_change[_NO_RERUN][None] = sum(run.rerun_cost or 0 for run in runs)
    by_change[_EARLIER][None] = saved_by_window(threads, weights, WINDOW, cost)
    by_change = {change: saved for change, saved in by_change.items() if sum(saved.values()) > whole * LEAST_SHARE}
    for part, weighted in parts.items():
        guess = _FEWER_RESULTS if part.startswith(bill.RESULTS) else _WHEN_LARGE.get(part)
        is_advised = any(saved.get(part, 0) >= weighted * _ENOUGH for saved in by_change.values())
        if guess and not is_advised and weighted >= whole * LARGE_SHARE > 0:
            by_change.setdefault(guess, {})[part] = weighted * _ASSUMED_CUT
    found = [
        {
            "change": change.text,
            "parts": [
                part for part in sorted(savings, key=savings.__getitem__, reverse=True) if part and savings[part] > 0
            ],
            "weighted": round(sum(savings.values())),
            "share": share(sum(savings.values()), whole),
            "assumes": change.assumes,
            "is_guess": change.is_guess,
        }
        for change, savings in by_change.items()
    ]
    return sorted(found, key=itemgetter("weighted"), reverse=True)


def _on_results(account: bill.Account, weights: Weights) -> Iterator[Saving]:
    """By what each result cost, scaled down where the bill has less: a host may have cleared some."""
    thread = account.thread
    tariff, ends = Tariff(thread, weights), context_ends(thread)
    savings: dict[tuple[Change, str], float] = defaultdict(float)
    costs: dict[str, float] = defaultdict(float)
    for result, end, verdict in zip(thread.results, ends, waste(thread.results, ends), strict=True):
        if summarised := tokens_saved(result):
            change, tokens = _BOUNDRUN, summarised
        else:
            change = _BY_KIND.get(result.kind, _OTHER_TOOL)
            tokens = result.tokens if verdict["why"] == "repeat" else max(0, result.tokens - OVERSIZED_TOKENS)
        part, rate = bill.part_of(result), tariff.stay(result.at, end)[1]
        costs[part] += result.tokens * rate
        if tokens and rate and not result.is_summary:
            savings[change, part] += tokens * rate
    for (change, part), saved in savings.items():
        yield change, part, saved * min(1, account.weighted.get(part, 0) / costs[part])


def _on_the_cache(account: bill.Account, weights: Weights, cost: CompactionCost) -> Iterator[Saving]:
    yield _ONE_MODEL, bill.OTHER_MODEL, account.weighted.get(bill.OTHER_MODEL, 0)
    expired = [each for each in account.rewrites if each.part == bill.EXPIRED]
    short_writes = added(account.thread.calls).cache_write_5m
    if short_writes and host_called(account.host).module("transcript").HAS_HOUR_CACHE:
        spared = [each for each in expired if (each.gap_s or 0) <= HOUR]
        still_written = max(0, short_writes - sum(each.tokens for each in spared))
        dearer = still_written * (weights.cache_write_1h - weights.cache_write_5m)
        yield _HOUR_CACHE, bill.EXPIRED, sum(each.weighted for each in spared) - dearer
    refill, summary = cost.context_after + cost.reread_tokens, cost.summary_tokens * weights.output
    gains = (one.weighted * (1 - refill / one.tokens) - one.tokens * weights.cache_read - summary for one in expired)
    yield _BEFORE_A_BREAK, bill.EXPIRED, sum(gain for gain in gains if gain > 0)
    if not uses_cache(account.thread):
        yield _CACHING, None, _saved_by_caching(account.thread, weights)


def _saved_by_caching(thread: Thread, weights: Weights) -> float:
    """Negative where the writes would have cost more than the reads saved."""
    compacted, saved = {compaction.at for compaction in thread.compactions}, 0.0
    for at, call in enumerate(thread.calls):
        before, size = thread.calls[at - 1], call.usage.context
        is_warm = at and before.model == call.model and (gap_between(before, call) or 0) <= FIVE_MINUTES
        carried = min(before.usage.context, size) if is_warm and at not in compacted else 0
        saved += size - carried * weights.cache_read - (size - carried) * weights.cache_write_5m
    return saved
