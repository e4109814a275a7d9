"""The recorded calls again, under another policy. The agent is assumed to do the same work in the same order."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from statistics import median

from boundrun.audit.measures import Finding, all_threads, context_ends, fresh_rate, share
from boundrun.audit.rent import rereads
from boundrun.audit.saving import tokens_saved
from boundrun.hosts.conversation import Conversation, Thread, Usage, Weights

# Used only where the transcripts hold no compaction to measure.
ASSUMED_SUMMARY_TOKENS = 5000
ASSUMED_SECONDS = 60.0
PLACEHOLDER_TOKENS = 20  # what stays of an evicted result


@dataclass(frozen=True)
class CompactionCost:
    """A typical compaction in these transcripts."""

    seen: int
    summary_tokens: int
    context_after: int
    reread_tokens: int
    reread_calls: float
    seconds: float
    assumed: list[str]  # the fields that could not be measured


@dataclass
class Meter:
    weights: Weights
    tokens: float = 0
    weighted: float = 0
    extra_compactions: int = 0
    peak_context: int = 0

    def charge(self, context: int, cached: int, rate: float, output: int = 0, times: float = 1) -> None:
        """A call whose prompt has `cached` tokens from the cache, and the rest at `rate`."""
        cached = max(0, min(cached, context))
        prompt = cached * self.weights.cache_read + (context - cached) * rate
        self.tokens += times * (context + output)
        self.weighted += times * (prompt + output * self.weights.output)
        self.peak_context = max(self.peak_context, context)

    def charge_less(self, usage: Usage, old: int = 0, new: int = 0) -> None:
        """A recorded call without `old` tokens that had been sent before, and `new` ones that had not."""
        cached = usage.cache_read - old if usage.cache_read else 0
        self.charge(max(0, usage.context - old - new), cached, fresh_rate(usage, self.weights), usage.output)


def replay(
    conversations: list[Conversation],
    weights: Weights,
    windows: Sequence[int] = (400_000, 250_000, 150_000),
    evict_after: Sequence[int] = (10,),
) -> Finding:
    if any(number < 1 for number in (*windows, *evict_after)):
        raise ValueError("a window and a number of calls must be at least 1")
    threads = [thread for thread in all_threads(conversations) if thread.calls]
    cost = compaction_cost(threads)
    compactions = [compaction for thread in all_threads(conversations) for compaction in thread.compactions]
    waited = sum(cost.seconds if c.seconds is None else c.seconds for c in compactions)

    def play(policy: Callable[[Thread, Meter], None]) -> Finding:
        meter = Meter(weights)
        for thread in threads:
            policy(thread, meter)
        return {
            "tokens": round(meter.tokens),
            "weighted": round(meter.weighted),
            "peak_context": meter.peak_context,
            "compactions": len(compactions) + meter.extra_compactions,
            "extra_compactions": meter.extra_compactions,
            "waiting_s": round(waited + meter.extra_compactions * cost.seconds, 1),
        }

    recorded = play(_as_recorded)

    def row(policy: str, label: str, figures: Finding, **more: object) -> Finding:
        change = share(figures["tokens"] - recorded["tokens"], recorded["tokens"])
        weighted_change = share(figures["weighted"] - recorded["weighted"], recorded["weighted"])
        return {
            "policy": policy,
            "label": label,
            **more,
            **figures,
            "change": change,
            "weighted_change": weighted_change,
        }

    policies = []
    for window in windows:
        figures = play(partial(_with_window, window=window, cost=cost))
        too_small = window <= cost.context_after + cost.reread_tokens
        label = f"compact at {window:,}" + (" (too small to hold a compacted context)" if too_small else "")
        policies.append(row("window", label, figures, window=window, too_small=too_small))
    for calls in evict_after:
        figures = play(partial(_with_eviction, after=calls))
        policies.append(row("evict", f"evict output after {calls} calls", figures, after=calls))
    policies.append(row("boundrun", "with boundrun", play(_with_boundrun)))
    return {
        "basis": "estimated",
        "recorded": row("recorded", "as recorded", recorded),
        "policies": policies,
        "compaction": asdict(cost),
    }


def saved_by_window(threads: list[Thread], weights: Weights, window: int, cost: CompactionCost) -> float:
    recorded, replayed = Meter(weights), Meter(weights)
    for thread in threads:
        if any(call.usage.context > window for call in thread.calls):
            _as_recorded(thread, recorded)
            _with_window(thread, replayed, window, cost)
    return recorded.weighted - replayed.weighted


def compaction_cost(threads: list[Thread]) -> CompactionCost:
    summaries, afters, seconds = [], [], []
    reread_tokens = reread_calls = 0
    for thread in threads:
        summaries += [call.usage.output for call in thread.calls if call.is_compaction]
        for compaction in thread.compactions:
            if compaction.unlisted_call:
                summaries.append(compaction.unlisted_call.usage.output)
            if compaction.at < len(thread.calls):
                afters.append(thread.calls[compaction.at].usage.context)
            if compaction.seconds is not None:
                seconds.append(compaction.seconds)
        if thread.compactions:
            flags = rereads(thread.results, context_ends(thread))
            again = [result for result, flag in zip(thread.results, flags, strict=True) if flag]
            reread_tokens += sum(result.tokens for result in again)
            reread_calls += len({result.at for result in again})
    summary = round(median(summaries)) if summaries else ASSUMED_SUMMARY_TOKENS
    # The least that a main thread started with: a fork starts with its parent's whole history.
    openings = [thread.calls[0].usage.context for thread in threads if not thread.is_subagent]
    opening = min(filter(None, openings), default=0)
    evidence = {"summary_tokens": summaries, "context_after": afters, "reread_tokens": afters, "seconds": seconds}
    return CompactionCost(
        seen=len(afters),
        summary_tokens=summary,
        context_after=round(median(afters)) if afters else opening + summary,
        reread_tokens=round(reread_tokens / len(afters)) if afters else 0,
        reread_calls=round(reread_calls / len(afters), 2) if afters else 0,
        seconds=median(seconds) if seconds else ASSUMED_SECONDS,
        assumed=[name for name, values in evidence.items() if not values],
    )


def _as_recorded(thread: Thread, meter: Meter) -> None:
    for call in thread.calls:
        meter.charge_less(call.usage)


def _with_window(thread: Thread, meter: Meter, window: int, cost: CompactionCost) -> None:
    refill = cost.context_after + cost.reread_tokens
    starts = {compaction.at for compaction in thread.compactions}
    dropped = 0  # how much smaller the context is than the recorded one
    for index, call in enumerate(thread.calls):
        usage = call.usage
        # A recorded context can also shrink by a rewind, which leaves less to have dropped.
        dropped = 0 if index in starts else min(dropped, max(0, usage.context - refill))
        if not refill < window < usage.context - dropped or call.is_compaction:
            meter.charge_less(usage, dropped)
            continue
        rate = fresh_rate(usage, meter.weights)
        meter.extra_compactions += 1
        meter.charge(usage.context - dropped, usage.cache_read - dropped, rate, cost.summary_tokens)
        meter.charge(cost.context_after, cost.context_after if usage.cache_read else 0, rate, times=cost.reread_calls)
        meter.charge(refill, 0, rate, usage.output)
        dropped = usage.context - refill


def _with_eviction(thread: Thread, meter: Meter, after: int) -> None:
    leaving: Counter[int] = Counter()
    for result, end in zip(thread.results, context_ends(thread), strict=True):
        if result.tokens > PLACEHOLDER_TOKENS and result.at + after < end:
            leaving[result.at + after] += result.tokens - PLACEHOLDER_TOKENS
    starts = {compaction.at for compaction in thread.compactions}
    dropped = 0
    for index, call in enumerate(thread.calls):
        usage = call.usage
        if index in starts:
            dropped = 0
        if index not in leaving:
            meter.charge_less(usage, dropped)
            continue
        # The cache is a prefix: only the prompt from before the evicted result entered is still in it.
        entered = index - after
        intact = thread.calls[entered - 1].usage.context if entered else 0
        cached = min(intact, usage.cache_read) - dropped
        dropped += leaving[index]
        meter.charge(max(0, usage.context - dropped), cached, fresh_rate(usage, meter.weights), usage.output)


def _with_boundrun(thread: Thread, meter: Meter) -> None:
    entering: Counter[int] = Counter()
    for result, end in zip(thread.results, context_ends(thread), strict=True):
        if result.at < end:
            entering[result.at] += tokens_saved(result)
    starts = {compaction.at for compaction in thread.compactions}
    dropped = 0
    for index, call in enumerate(thread.calls):
        if index in starts:
            dropped = 0
        meter.charge_less(call.usage, dropped, entering[index])
        dropped += entering[index]
