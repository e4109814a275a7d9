from boundrun.hosts.conversation import Call, Compaction, Thread, Usage
from boundrun.report.chart import MOST_BARS, chart


def thread(*usages, **fields):
    return Thread("t", calls=[Call(0, "m", usage) for usage in usages], **fields)


def test_bars_are_stacked_to_scale():
    usages = Usage(input=1000), Usage(cache_read=1000, cache_write_5m=600, cache_write_1h=400, input=1000)
    drawn = chart(thread(*usages, compactions=[Compaction(at=1)]), hot=[1, 0, 1])
    assert drawn.grid == [(150, 0), (100, 1000), (50, 2000), (0, 3000)]
    assert drawn.paths == {
        "read": "M1.1 150.0V100.0h0.8V150.0z",
        "write": "M1.1 100.0V50.0h0.8V100.0z",
        "input": "M0.1 150.0V100.0h0.8V150.0zM1.1 50.0V0.0h0.8V50.0z",
    }
    assert drawn.compactions == [8.33]  # between the first and the second of 12 slots
    assert drawn.pins == [(4.17, 100), (12.5, 0), (12.5, 0)]
    assert drawn.ranks == [(4.17, 100, "2"), (12.5, 0, "1 3")]


def test_a_long_thread_keeps_its_peak_in_few_bars():
    drawn = chart(thread(*(Usage(input=900_000 if n == 4321 else 10) for n in range(10_000))), hot=[])
    assert len(drawn.bars) == MOST_BARS
    assert [bar.number for bar in drawn.bars if bar.usage.context == 900_000] == [4322]


def test_calls_without_tokens_draw_nothing():
    drawn = chart(thread(Usage()), hot=[1])
    assert (set(drawn.paths.values()), drawn.pins) == ({""}, [])
