"""The small sums that several findings share."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from statistics import fmean, quantiles
from typing import Any

from boundrun.hosts.conversation import Call, Conversation, Thread, Usage, Weights

Finding = dict[str, Any]
FIVE_MINUTES, HOUR = 300, 3600  # how long the cache keeps a prompt, by the kind of write
LOOSEST_BYTES = 8  # of a token, in indented prose


def all_threads(conversations: list[Conversation]) -> Iterator[Thread]:
    return (thread for conversation in conversations for thread in conversation.threads)


def all_calls(conversations: list[Conversation]) -> Iterator[Call]:
    return (call for thread in all_threads(conversations) for call in thread.calls)


def unlisted_calls(conversations: list[Conversation]) -> list[Call]:
    """Those that the hosts leave out of their totals."""
    summarising = (each.unlisted_call for thread in all_threads(conversations) for each in thread.compactions)
    return [*filter(None, summarising), *(each for call in all_calls(conversations) for each in call.unlisted)]


def turns(calls: Iterable[Call]) -> int:
    """The number of API calls."""
    return sum(not call.continues for call in calls)


def added(calls: Iterable[Call]) -> Usage:
    total = Usage()
    for call in calls:
        usage = call.usage
        total.input += usage.input
        total.cache_read += usage.cache_read
        total.cache_write_5m += usage.cache_write_5m
        total.cache_write_1h += usage.cache_write_1h
        total.output += usage.output
    return total


def token_counts(usage: Usage) -> dict[str, int]:
    return {
        "input_tokens": usage.input,
        "cache_read_tokens": usage.cache_read,
        "cache_write_tokens": usage.cache_write,
        "output_tokens": usage.output,
    }


def fresh_rate(usage: Usage, weights: Weights) -> float:
    """The mean weight of the prompt's tokens that did not come from the cache."""
    fresh = usage.input + usage.cache_write
    written = usage.cache_write_5m * weights.cache_write_5m + usage.cache_write_1h * weights.cache_write_1h
    return (usage.input + written) / fresh if fresh else 1.0


class Tariff:
    """What one token costs from the call that is first sent it until it leaves the context."""

    def __init__(self, thread: Thread, weights: Weights) -> None:
        self._first = [fresh_rate(call.usage, weights) for call in thread.calls]
        calls = zip(thread.calls, self._first, strict=True)
        again = (weights.cache_read if call.usage.cache_read else rate for call, rate in calls)
        self._again_before = [0.0, *accumulate(again)]

    def stay(self, at: int, end: int) -> tuple[int, float]:
        """The number of calls, and the sum of their weights."""
        end = min(end, len(self._first))
        if at >= end:
            return 0, 0.0
        return end - at, self._first[at] + self._again_before[end] - self._again_before[at + 1]


def has_draft_count(call: Call) -> bool:
    """Whether the transcript has only the count of output that the stream opened with."""
    return call.written > call.usage.output * LOOSEST_BYTES


def uses_cache(thread: Thread) -> bool:
    return any(call.usage.cache_read or call.usage.cache_write for call in thread.calls)


def gap_between(before: Call, after: Call) -> float | None:
    return after.time - before.time if 0 < before.time <= after.time else None


def context_ends(thread: Thread) -> list[int]:
    """For each result, the index of the first call that is no longer sent it."""
    # A tool's result follows a call, so one at a compaction's own position came before that compaction.
    ends = sorted(compaction.at for compaction in thread.compactions)
    ends.append(len(thread.calls) + 1)  # the open context, told apart from a compaction after the last call
    places = ((bisect_right if one.follows_compaction else bisect_left)(ends, one.at) for one in thread.results)
    return [ends[min(place, len(ends) - 1)] for place in places]


def share(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0


def spread(values: list[float]) -> dict[str, float] | None:
    if not values:
        return None
    q1, median, q3 = quantiles(values, method="inclusive") if len(values) > 1 else values * 3
    figures = {"mean": fmean(values), "min": min(values), "q1": q1, "median": median, "q3": q3, "max": max(values)}
    return {name: round(figure, 1) for name, figure in figures.items()}
