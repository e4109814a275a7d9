"""Which conversations the report shows, and what it says of each."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter

from boundrun.audit.measures import Finding, added, all_calls, share, turns
from boundrun.audit.quality import quality
from boundrun.audit.rent import thread_rents
from boundrun.hosts.conversation import Conversation, Thread, Weights
from boundrun.report.chart import Chart, chart

MOST_CHARTS = 25
MOST_ROWS = 200
_MOST_SUBAGENTS = 2
_MOST_HOT = 5


@dataclass
class Plot:
    anchor: str
    thread: Thread
    chart: Chart
    results: list[Finding]  # the costliest first, each with an `anchor` and its `place` on the chart
    pinned: int = _MOST_HOT  # the others show only when a link leads to them


@dataclass
class Entry:
    anchor: str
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
class Offender:
    """One of the audit's costliest results, and where the page has it."""

    result: Finding
    entry: Entry
    plot: Plot


@dataclass
class Selection:
    charted: list[Entry]
    listed: list[Entry]
    left_out: int
    left_out_share: float
    offenders: list[Offender]


def select(conversations: list[Conversation], weights: Weights, offenders: list[Finding]) -> Selection:
    """The costliest get a chart, and so do those that hold an offender. The next get a row, and the rest a count."""
    wanted = Counter((one["conversation"], one["thread"]) for one in offenders)
    holders = {conversation for conversation, _ in wanted}
    costs = [weights.of(added(all_calls([conversation]))) for conversation in conversations]
    charted, listed, rest = [], list[Entry](), []
    for rank, index in enumerate(sorted(range(len(costs)), key=lambda index: -costs[index])):
        conversation, anchor = conversations[index], f"conversation-{rank + 1}"
        if rank < MOST_CHARTS or conversation.id in holders:
            charted.append(_entry(anchor, conversation, weights, wanted))
        elif len(listed) < MOST_ROWS:
            listed.append(_entry(anchor, conversation, weights, None))
        else:
            rest.append(costs[index])
    return Selection(charted, listed, len(rest), share(sum(rest), sum(costs)), _located(offenders, charted))


def _located(offenders: list[Finding], entries: list[Entry]) -> list[Offender]:
    key = itemgetter("at", "tool", "target", "raw")
    rows: defaultdict[object, list[Offender]] = defaultdict(list)
    for entry in entries:
        for plot in entry.plots:
            for row in plot.results:
                rows[entry.conversation.id, plot.thread.id, key(row)].append(Offender(row, entry, plot))
    return [rows[one["conversation"], one["thread"], key(one)].pop(0) for one in offenders]


def _entry(anchor: str, conversation: Conversation, weights: Weights, wanted: Counter[tuple[str, str]] | None) -> Entry:
    """`wanted` has each thread's number of offenders. Without it nothing is drawn."""
    calls = list(all_calls([conversation]))
    usage = added(calls)
    main = [thread for thread in conversation.threads if thread.calls and not thread.is_subagent][:1]
    others = [thread for thread in conversation.threads if thread.calls and not (main and thread is main[0])]
    others.sort(key=lambda thread: -weights.of(added(thread.calls)))
    plots: list[Plot] = []
    for rank, thread in enumerate(main + others if wanted is not None else ()):
        offending = wanted[conversation.id, thread.id] if wanted else 0
        if offending or rank < len(main) + _MOST_SUBAGENTS:
            plots.append(_plot(f"{anchor}-thread-{rank + 1}", thread, weights, max(offending, _MOST_HOT)))
    prompts = (prompt.text for thread in conversation.threads for prompt in thread.prompts if prompt.text.strip())
    return Entry(
        anchor=anchor,
        conversation=conversation,
        title=next(prompts, conversation.id),
        started=min((call.time for call in calls if call.time), default=0),
        calls=turns(calls),
        weighted=weights.of(usage),
        peak=max((call.usage.context for call in calls), default=0),
        hit_rate=share(usage.cache_read, usage.context),
        quality=quality(main[0]) if main else None,
        plots=plots,
        subagents_left_out=len(main + others) - len(plots),
    )


def _plot(anchor: str, thread: Thread, weights: Weights, most: int) -> Plot:
    rents = zip(thread.results, thread_rents(thread, weights), strict=True)
    paying = (
        {"at": one.at, "tool": one.tool, "target": one.target, "host_cut": one.host_cut, **rent}
        for one, rent in rents
        if rent["raw"]
    )
    results = nlargest(most, paying, key=itemgetter("weighted", "raw"))
    drawn = chart(thread, [result["at"] for result in results[:_MOST_HOT]])
    for number, result in enumerate(results, 1):
        result.update(anchor=f"{anchor}-result-{number}", place=drawn.place_of(result["at"]))
    return Plot(anchor, thread, drawn, results)
