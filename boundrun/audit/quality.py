"""Waste and quality of a whole thread. `waste.py` defines them, and stays light enough for the status line."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from boundrun.audit.measures import Finding, context_ends
from boundrun.audit.waste import Tally
from boundrun.hosts.conversation import Thread, ToolResult


def waste(results: list[ToolResult], ends: list[int]) -> Iterator[Finding]:
    """For each result, in order: its wasted `tokens`, and `why`: "repeat", "superseded", "oversized" or None."""
    for context in _contexts(results, ends):
        tally = Tally()
        found = {place: (tokens, why) for result in context for place, tokens, why in tally.add(result)}
        for place in range(len(context)):
            tokens, why = found.get(place, (0, None))
            yield {"tokens": tokens, "why": why}


def _contexts(results: list[ToolResult], ends: list[int]) -> Iterator[list[ToolResult]]:
    for _, pairs in groupby(zip(ends, results, strict=True), key=itemgetter(0)):
        yield [result for _, result in pairs]


def quality(thread: Thread) -> int:
    """The share of the current context that is not waste, from 0 to 100."""
    calls = len(thread.calls)
    results = [result for result, end in zip(thread.results, context_ends(thread), strict=True) if end > calls]
    tally = Tally()
    for result in results:
        tally.add(result)
    reported = thread.calls[-1].usage.context + thread.calls[-1].usage.output if calls else 0
    return tally.quality(reported, unsent=sum(result.tokens for result in results if result.at >= calls))
