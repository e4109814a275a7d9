"""The geometry of one thread's chart: its context by call, as stacked bars."""

import math
from dataclasses import dataclass

from boundrun.hosts.conversation import Thread, Usage

MOST_BARS = 100
HEIGHT = 150
_LEAST_SLOTS = 12  # so that a short thread's bars are not slabs
_BAR_WIDTH = 0.8
_NEIGHBOURS = 2.5  # percent of the width: on a phone, nearer digits overlap


@dataclass
class Bar:
    number: int  # of the call that it shows, from 1
    usage: Usage


@dataclass
class Chart:
    """Heights are pixels from the top. A `place` is a percentage of the width, so that text keeps its size."""

    calls_per_bar: int
    slots: int
    bars: list[Bar]
    paths: dict[str, str]  # by series, one unit wide for each slot
    grid: list[tuple[float, float]]  # height, tokens
    ticks: list[tuple[float, int]]  # place, call number
    compactions: list[float]  # places
    pins: list[tuple[float, float]]  # the hot results' places and heights
    ranks: list[tuple[float, float, str]]  # the same for their numbers; neighbours share one text

    def place_of(self, call: int) -> float:
        """Of the bar that stands for the call with this index."""
        return round(100 * (call // self.calls_per_bar + 0.5) / self.slots, 2)


def chart(thread: Thread, hot: list[int]) -> Chart:
    """`hot` has the index of the first call that was sent each hot result, the hottest first."""
    calls = thread.calls
    per_bar = max(1, math.ceil(len(calls) / MOST_BARS))
    groups = [range(start, min(start + per_bar, len(calls))) for start in range(0, len(calls), per_bar)]
    largest = [max(group, key=lambda index: calls[index].usage.context) for group in groups]
    bars = [Bar(index + 1, calls[index].usage) for index in largest]
    slots = max(len(bars), _LEAST_SLOTS)
    peak = max([1, *(bar.usage.context for bar in bars)])
    step = _round_step(peak / 4)
    top = step * math.ceil(peak / step)

    def height(tokens: float) -> float:
        return round(HEIGHT * (1 - tokens / top), 1)

    def place(slot: float) -> float:
        return round(100 * slot / slots, 2)

    paths = dict.fromkeys(("read", "write", "input"), "")
    for slot, bar in enumerate(bars):
        below = 0
        for series, tokens in zip(paths, (bar.usage.cache_read, bar.usage.cache_write, bar.usage.input), strict=True):
            if tokens > 0:
                left = slot + (1 - _BAR_WIDTH) / 2
                paths[series] += f"M{left:g} {height(below)}V{height(below + tokens)}h{_BAR_WIDTH}V{height(below)}z"
                below += tokens
    hot_slots = sorted((index // per_bar, rank) for rank, index in enumerate(hot, 1) if index < len(calls))
    pins = [(place(slot + 0.5), height(bars[slot].usage.context)) for slot, _ in hot_slots]
    every = _round_step(slots * per_bar / 6)
    numbers = sorted({1, *range(every, len(calls) + 1, every)})
    return Chart(
        calls_per_bar=per_bar,
        slots=slots,
        bars=bars,
        paths=paths,
        grid=[(height(tokens), tokens) for tokens in range(0, top + 1, step)],
        ticks=[(place((number - 1) // per_bar + 0.5), number) for number in numbers],
        compactions=sorted({place(math.ceil(min(one.at, len(calls)) / per_bar)) for one in thread.compactions}),
        pins=pins,
        ranks=_rank_texts(pins, [rank for _, rank in hot_slots]),
    )


def _rank_texts(pins: list[tuple[float, float]], ranks: list[int]) -> list[tuple[float, float, str]]:
    runs: list[list[int]] = []
    for index, (place, _) in enumerate(pins):
        if not runs or place - pins[index - 1][0] > _NEIGHBOURS:
            runs.append([])
        runs[-1].append(index)
    return [
        (
            round((pins[run[0]][0] + pins[run[-1]][0]) / 2, 2),
            min(pins[index][1] for index in run),
            " ".join(str(ranks[index]) for index in run),
        )
        for run in runs
    ]


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, ... that is as large."""
    power: int = 10 ** math.floor(math.log10(max(least, 1)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
