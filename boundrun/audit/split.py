"""Conversations before a date beside those after it."""

from collections.abc import Sequence

from boundrun.audit.effect import Run, compared
from boundrun.audit.measures import Finding, added, all_calls, share, spread, token_counts, turns
from boundrun.hosts.conversation import Conversation, Weights

_REPORTED = ("input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens", "calls", "wall_s")
MEASURES = (*_REPORTED, "weighted")


def split(conversations: list[Conversation], weights: Weights, date: float, runs: Sequence[Run] = ()) -> Finding:
    """A conversation belongs to the side on which it began. `change` compares the medians."""
    sides: dict[str, list[dict[str, float]]] = {"before": [], "after": []}
    undated = straddling = 0
    side_of: dict[int, str] = {}
    for place, conversation in enumerate(conversations):
        calls = list(all_calls([conversation]))
        times = [call.time for call in calls if call.time]
        if not times:
            undated += 1
            continue
        times += [prompt.time for thread in conversation.threads for prompt in thread.prompts if prompt.time]
        start, end = min(times), max(times)
        straddling += start < date <= end
        usage = added(calls)
        figures = {**token_counts(usage), "calls": turns(calls), "wall_s": end - start, "weighted": weights.of(usage)}
        side_of[place] = "before" if start < date else "after"
        sides[side_of[place]].append(figures)
    before, after = _side(sides["before"]), _side(sides["after"])
    return {
        "basis": {name: "reported" if name in _REPORTED else "estimated" for name in MEASURES},
        "date": date,
        "before": before,
        "after": after,
        "change": {name: _change(before[name], after[name]) for name in MEASURES},
        "effect": compared(**{side: [run for run in runs if side_of.get(run.conversation) == side] for side in sides}),
        "straddling": straddling,
        "undated": undated,
        "note": "The two sides did different work, so a difference does not show its cause.",
    }


def _side(conversations: list[dict[str, float]]) -> Finding:
    spreads = {name: spread([figures[name] for figures in conversations]) for name in MEASURES}
    return {"conversations": len(conversations), **spreads}


def _change(before: dict[str, float] | None, after: dict[str, float] | None) -> float | None:
    if not before or not after or not before["median"]:
        return None
    return share(after["median"] - before["median"], before["median"])
