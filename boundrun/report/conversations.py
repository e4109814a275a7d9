"""Which conversations the report shows, and what it says of each."""

from dataclasses import dataclass
from heapq import nlargest

from boundrun.audit.measures import Finding, added, all_calls, share
from boundrun.audit.rent import quality, thread_rents
from boundrun.hosts.conversation import Conversation, Thread, Weights
from boundrun.report.chart import Chart, chart

MOST_CHARTS = 25
MOST_ROWS = 200
_MOST_SUBAGENTS = 2
_MOST_HOT = 5


@dataclass
class Plot:
    thread: Thread
    chart: Chart
    hot: list[Finding]


@dataclass
class Entry:
    conversation: Conversation
    title: str
    started: float
    calls: int
    weighted: float
    peak: int
    hit_rate: float
    quality: int | None  # of the main thread's last context
    plots: list[Plot]
    subagents_left_out: int


@dataclass
class Selection:
    charted: list[Entry]
    listed: list[Entry]
    left_out: int
    left_out_share: float


def select(conversations: list[Conversation], weights: Weights) -> Selection:
    """The costliest get a chart, the next a row, and the rest are counted."""
    costs = [weights.of(added(all_calls([conversation]))) for conversation in conversations]
    order = sorted(range(len(costs)), key=lambda index: -costs[index])
    shown, rest = order[: MOST_CHARTS + MOST_ROWS], order[MOST_CHARTS + MOST_ROWS :]
    entries = [_entry(conversations[index], weights, rank < MOST_CHARTS) for rank, index in enumerate(shown)]
    rest_share = share(sum(costs[index] for index in rest), sum(costs))
    return Selection(entries[:MOST_CHARTS], entries[MOST_CHARTS:], len(rest), rest_share)


def _entry(conversation: Conversation, weights: Weights, with_plots: bool) -> Entry:
    calls = list(all_calls([conversation]))
    usage = added(calls)
    main = [thread for thread in conversation.threads if thread.calls and not thread.is_subagent][:1]
    others = [thread for thread in conversation.threads if thread.calls and not (main and thread is main[0])]
    costliest = nlargest(_MOST_SUBAGENTS, others, key=lambda thread: weights.of(added(thread.calls)))
    prompts = (prompt.text for thread in conversation.threads for prompt in thread.prompts if prompt.text.strip())
    return Entry(
        conversation=conversation,
        title=next(prompts, conversation.id),
        started=min((call.time for call in calls if call.time), default=0),
        calls=len(calls),
        weighted=weights.of(usage),
        peak=max((call.usage.context for call in calls), default=0),
        hit_rate=share(usage.cache_read, usage.context),
        quality=quality(main[0]) if main else None,
        plots=[_plot(thread, weights) for thread in main + costliest] if with_plots else [],
        subagents_left_out=len(others) - len(costliest),
    )


def _plot(thread: Thread, weights: Weights) -> Plot:
    rents = zip(thread.results, thread_rents(thread, weights), strict=True)
    paying = ({"at": one.at, "tool": one.tool, "target": one.target, **rent} for one, rent in rents if rent["raw"])
    hot = nlargest(_MOST_HOT, paying, key=lambda result: (result["weighted"], result["raw"]))
    return Plot(thread, chart(thread, [result["at"] for result in hot]), hot)
