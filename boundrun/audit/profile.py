"""Where the tokens went: by kind, context size, model, agent and prompt."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import accumulate, pairwise
from operator import itemgetter

from boundrun.audit.measures import (
    FIVE_MINUTES,
    HOUR,
    Finding,
    added,
    all_calls,
    all_threads,
    fresh_rate,
    gap_between,
    share,
    spread,
    token_counts,
    turns,
)
from boundrun.hosts.conversation import Call, Conversation, Thread, Weights

LEAST_BUST_TOKENS = 10_000
LISTED = 5
_WEIGHED = (
    "weighted",
    "weighted_by_kind",
    "share_above_200k",
    "share_above_400k",
    "cache_busts",
    "models",
    "subagents",
    "costliest_prompts",
)


def profile(conversations: list[Conversation], weights: Weights) -> Finding:
    calls = list(all_calls(conversations))
    usage = added(calls)
    cost = weights.of(usage)

    def portion(some: list[Call]) -> Finding:
        total = added(some)
        weighted = weights.of(total)
        tokens = total.context + total.output
        return {"calls": turns(some), "tokens": tokens, "weighted": round(weighted), "share": share(weighted, cost)}

    by_model = defaultdict(list)
    for call in calls:
        by_model[call.model].append(call)
    models = [{"model": model, **portion(some)} for model, some in by_model.items()]
    subagents = [thread for thread in all_threads(conversations) if thread.is_subagent]
    busts = [bust for c in conversations for thread in c.threads for bust in _cache_busts(c, thread, weights)]
    prompts = (prompt for conversation in conversations for prompt in _prompts(conversation, weights, cost))
    figures = {
        **token_counts(usage),
        "cache_write_5m_tokens": usage.cache_write_5m,
        "cache_write_1h_tokens": usage.cache_write_1h,
        "hit_rate": share(usage.cache_read, usage.context),
        "weighted": round(cost),
        "weighted_by_kind": {
            "input": usage.input,
            "cache_read": round(usage.cache_read * weights.cache_read),
            "cache_write_5m": round(usage.cache_write_5m * weights.cache_write_5m),
            "cache_write_1h": round(usage.cache_write_1h * weights.cache_write_1h),
            "output": round(usage.output * weights.output),
        },
        "peak_context": max((call.usage.context for call in calls), default=0),
        "share_above_200k": portion([call for call in calls if call.usage.context > 200_000])["share"],
        "share_above_400k": portion([call for call in calls if call.usage.context > 400_000])["share"],
        "cache_busts": {
            "count": len(busts),
            "tokens": sum(bust["tokens"] for bust in busts),
            "weighted": sum(bust["weighted"] for bust in busts),
            "largest": nlargest(LISTED, busts, key=itemgetter("weighted")),
        },
        "gaps": _gaps(conversations),
        "models": sorted(models, key=itemgetter("weighted"), reverse=True),
        "subagents": {"threads": len(subagents), **portion([call for thread in subagents for call in thread.calls])},
        "costliest_prompts": nlargest(LISTED, prompts, key=itemgetter("weighted")),
    }
    basis = {name: "estimated" if name in _WEIGHED else "reported" for name in figures}
    return {"basis": basis, "weights": dict(vars(weights)), **figures}


def _gaps(conversations: list[Conversation]) -> Finding:
    pairs = (pair for thread in all_threads(conversations) for pair in pairwise(thread.calls))
    gaps = [gap for pair in pairs if not pair[1].continues and (gap := gap_between(*pair)) is not None]
    return {
        "count": len(gaps),
        "seconds": spread(gaps),
        "over_5m": sum(gap > FIVE_MINUTES for gap in gaps),
        "over_1h": sum(gap > HOUR for gap in gaps),
    }


def _cache_busts(conversation: Conversation, thread: Thread, weights: Weights) -> Iterator[Finding]:
    """Calls that paid again for most of what the call before had sent."""
    refills = {compaction.at for compaction in thread.compactions}
    cached, lifetime = False, FIVE_MINUTES
    for index, (before, call) in enumerate(pairwise(thread.calls), 1):
        cached = cached or bool(before.usage.cache_read or before.usage.cache_write)
        if before.usage.cache_write:
            lifetime = HOUR if before.usage.cache_write_1h else FIVE_MINUTES
        carried = min(before.usage.context, call.usage.context)
        lost = carried - call.usage.cache_read
        if not cached or index in refills or lost < LEAST_BUST_TOKENS or lost * 2 <= carried:
            continue
        gap = gap_between(before, call)
        expired = gap is not None and gap > lifetime
        yield {
            "conversation": conversation.id,
            "thread": thread.id,
            "at": index,
            "time": call.time,
            "tokens": lost,
            "weighted": round(lost * (fresh_rate(call.usage, weights) - weights.cache_read)),
            "gap_s": gap,
            "cause": "model changed" if call.model != before.model else "cache expired" if expired else "unknown",
        }


def _prompts(conversation: Conversation, weights: Weights, whole: float) -> Iterator[Finding]:
    """Each prompt owns the calls up to the next one, and the subagents that started meanwhile."""
    main = next((thread for thread in conversation.threads if not thread.is_subagent), None)
    if main is None or not main.prompts:
        return
    ends = [prompt.at for prompt in main.prompts[1:]] + [len(main.calls)]
    owned = [main.calls[prompt.at : end] for prompt, end in zip(main.prompts, ends, strict=True)]
    times = list(accumulate((prompt.time for prompt in main.prompts), max))
    for thread in conversation.threads:
        if thread.is_subagent and thread.calls and (start := thread.calls[0].time) and start >= times[0]:
            owned[bisect_right(times, start) - 1] += thread.calls
    for prompt, calls in zip(main.prompts, owned, strict=True):
        if calls:
            weighted = weights.of(added(calls))
            yield {
                "conversation": conversation.id,
                "time": prompt.time,
                "text": prompt.text,
                "calls": turns(calls),
                "weighted": round(weighted),
                "share": share(weighted, whole),
            }
