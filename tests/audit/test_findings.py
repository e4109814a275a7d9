"""Rent, waste, saving and replay, on threads small enough to work out on paper."""

import json
import random

import pytest

from boundrun.audit.counts import overcount, totals
from boundrun.audit.measures import context_ends
from boundrun.audit.profile import profile
from boundrun.audit.quality import quality, waste
from boundrun.audit.rent import rent, thread_rents
from boundrun.audit.replay import replay
from boundrun.audit.saving import would_have_saved
from boundrun.audit.split import split
from boundrun.hosts.conversation import Call, Compaction, Conversation, Prompt, Thread, ToolResult, Usage, Weights

W = Weights()


def growing(*contexts, output=0, start=1000):
    """Calls 10 s apart. Each reads the last one's prompt from the cache, unless it is smaller, and writes the rest."""
    calls, last = [], 0
    for index, context in enumerate(contexts):
        read = last if last <= context else 0
        calls.append(Call(start + 10 * index, "m", Usage(0, read, context - read, 0, output)))
        last = context
    return calls


def result(at, tokens, kind="shell", target="make", **more):
    return ToolResult(at, kind, kind, target, tokens * 4, **more)


def read(at, tokens, checksum, target="a.py", **more):
    return result(at, tokens, "read", target, checksum=checksum, **more)


def talk(*threads, **more):
    return Conversation("c", "claude-code", "/p", "/p/c.jsonl", list(threads), **more)


def steady(count, *results, compactions=()):
    calls = growing(*range(20_000, 20_000 + count))
    return Thread("t", calls=calls, results=list(results), compactions=[Compaction(at) for at in compactions])


@pytest.mark.parametrize(
    ("tokens", "at", "calls", "later", "raw", "weighted"),
    [(6000, 5, 20, 15, 90_000, 15_900), (12_000, 8, 50, 42, 504_000, 64_200)],  # 1.25 once, then 0.1 a call
)
def test_rent_is_size_times_later_calls(tokens, at, calls, later, raw, weighted):
    assert thread_rents(steady(calls, result(at, tokens)), W) == [
        {"tokens": tokens, "later_calls": later, "raw": raw, "weighted": weighted, "pattern": "noisy command"}
    ]


def test_rent_ends_at_a_compaction_or_the_last_call():
    thread = steady(10, *(result(at, 100) for at in (2, 6, 7, 10)), compactions=[6])
    assert [entry["later_calls"] for entry in thread_rents(thread, W)] == [4, 0, 3, 0]


def test_without_a_cache_rent_has_no_discount():
    thread = Thread("t", calls=[Call(0, "m", Usage(input=9000))] * 4, results=[result(1, 1000)])
    assert thread_rents(thread, W)[0]["weighted"] == 3000


def test_patterns():
    cases = [
        (read(1, 6000, 1), "large read"),
        (read(2, 6000, 1), "repeated read"),
        (read(2, 100, 2), None),  # it changed
        (result(3, 3000, "search", "TODO"), "broad search"),
        (result(3, 3000, target="lint", is_summary=True), None),
        (result(4, 10, failed=True), None),
        (result(5, 10, failed=True), "retry loop"),
        (result(6, 10, "edit", "a.py"), None),
        (result(7, 10, failed=True), None),
        (result(7, 11, target="sed -i s/a/b/ a.py"), None),
        (result(7, 12, failed=True), None),
        (result(7, 13, target="ls 2>&1 > /dev/null"), None),
        (result(7, 14, failed=True), "retry loop"),
        (read(9, 100, 2), "read again after compaction"),
        (read(9, 100, 3, "new.py"), None),
        (read(10, 100, 2), "repeated read"),
    ]
    thread = steady(12, *(case for case, _ in cases), compactions=[8])
    assert [entry["pattern"] for entry in thread_rents(thread, W)] == [pattern for _, pattern in cases]


def test_offenders_rank_by_rent_not_by_size():
    found = rent([talk(steady(50, result(1, 3000, target="early"), result(49, 9000, target="late")))], W)
    assert [(o["target"], o["raw"]) for o in found["offenders"]] == [("early", 147_000), ("late", 9000)]
    assert "boundrun" in found["offenders"][0]["remedy"]
    assert [(p["pattern"], p["results"], p["raw"]) for p in found["patterns"]] == [("noisy command", 2, 156_000)]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([read(1, 50, 1), read(2, 50, 1)], [None, "repeat"]),
        ([read(1, 50, 1), read(2, 50, 2), read(3, 50, 1)], ["superseded", "superseded", None]),
        ([read(1, 50, 1), read(2, 50, 1), read(3, 50, 2)], ["superseded", "repeat", None]),
        ([read(1, 50, 1, part="1:9"), read(2, 90, 2)], ["superseded", None]),
        ([read(1, 90, 1), read(2, 50, 2, part="1:9")], [None, None]),
        ([read(1, 50, 1), read(2, 5, 2, failed=True)], [None, None]),
        ([read(1, 50, 1), read(2, 5, 2, host_cut=True)], [None, None]),
        ([read(1, 50, 1), read(6, 50, 1)], [None, None]),  # a compaction between
        ([result(1, 2000), result(2, 2001), read(3, 9000, 1)], [None, "oversized", None]),
    ],
)
def test_waste(results, expected):
    thread = steady(8, *results, compactions=[5])
    assert [entry["why"] for entry in waste(thread.results, context_ends(thread))] == expected


def test_quality_is_the_share_of_the_current_context_that_is_not_waste():
    results = [read(1, 4000, 1), read(2, 4000, 2), result(2, 3000), result(3, 8000, target="test")]
    thread = Thread("t", calls=growing(10_000, 20_000, 42_000), results=results)
    # 4,000 superseded + 1,000 and 6,000 oversized, of 42,000 sent and 8,000 about to be: 22% waste.
    assert [entry["tokens"] for entry in waste(thread.results, context_ends(thread))] == [4000, 0, 1000, 6000]
    assert quality(thread) == 78
    thread.compactions.append(Compaction(3))
    assert quality(thread) == 100
    assert quality(Thread("empty")) == 100


def test_saving_is_net_and_skips_summaries():
    thread = steady(
        11,
        result(1, 5000, target="a", summary_bytes=4000),
        result(6, 2500, target="b", summary_bytes=2000, host_cut=True),
        result(9, 100, target="c", summary_bytes=480),
        result(9, 900, target="d", summary_bytes=40, is_summary=True),
        result(9, 900, target="e"),
    )
    found = would_have_saved([talk(thread)], W)
    assert (found["tokens"], found["raw"]) == (4000 + 2000 - 20, 40_000 + 10_000 - 40)
    assert found["weighted"] == 8600 + 3300 - 27
    assert [found[key] for key in ("shortened", "lengthened", "already_summaries", "left_alone")] == [2, 1, 1, 1]
    assert (found["host_cut"]["results"], found["host_cut"]["tokens"]) == (1, 2000)
    assert [(row["command"], row["host_cut"]) for row in found["commands"]] == [("a", 0), ("b", 1), ("c", 0)]


def paper():
    # call   prompt   cached  written  output   weighted
    #    0   10,000        0   10,000     100     13,000
    #    1   30,000   10,000   20,000     100     26,500    a result of 10,020 tokens enters
    #    2   50,000   30,000   20,000     100     28,500
    #    3   70,000   50,000   20,000     100     30,500
    #    4   90,000   70,000   20,000     100     32,500    in all 250,500 tokens, 131,000 weighted
    calls = growing(10_000, 30_000, 50_000, 70_000, 90_000, output=100)
    return talk(Thread("t", calls=calls, results=[result(1, 10_020, summary_bytes=80)]))


def compacted():
    # 67,000 tokens, 69,950 weighted.
    # Its compaction writes 2,000, takes 30 s and leaves 12,000; one call re-reads 3,000.
    compaction = Compaction(1, seconds=30, unlisted_call=Call(0, "m", Usage(input=40_000, output=2000)))
    results = [read(1, 3000, 1), read(2, 3000, 1)]
    return talk(Thread("u", calls=growing(40_000, 12_000, 15_000), results=results, compactions=[compaction]))


def bill(row):
    return row["tokens"], row["weighted"], row["compactions"], row["waiting_s"]


def test_window_on_paper():
    # Call 3 would pass 60,000.                                    tokens   weighted
    #   calls 0 to 2                                               90,300     68,000
    #   summarising: 50,000 cached, 20,000 written, 2,000 out      72,000     40,000
    #   the call that re-reads: 12,000 cached                      12,000      1,200
    #   call 3: 12,000 + 3,000 written, 100 out                    15,100     19,250
    #   call 4: 15,000 cached, 20,000 written, 100 out             35,100     27,000
    #   the other conversation                                     67,000     69,950
    found = replay([paper(), compacted()], W, windows=[60_000], evict_after=[])
    window = found["policies"][0]
    assert bill(found["recorded"]) == (317_500, 200_950, 1, 30)
    assert bill(window) == (291_500, 225_400, 2, 60)
    assert (window["change"], window["weighted_change"]) == (-0.0819, 0.1217)
    assert found["compaction"]["assumed"] == []


def test_eviction_on_paper():
    # After calls 1 and 2 the result shrinks to 20 tokens, and the cache holds only call 0's prompt.
    #   calls 0 to 2                                               90,300     68,000
    #   call 3: 10,000 cached, 50,000 written, 100 out             60,100     64,000
    #   call 4: 60,000 cached, 20,000 written, 100 out             80,100     31,500
    evict = replay([paper()], W, windows=[], evict_after=[2])["policies"][0]
    assert bill(evict) == (230_500, 163_500, 0, 0)


def test_boundrun_on_paper():
    # 10,000 fewer tokens are written at call 1 (12,500) and read at calls 2, 3 and 4 (1,000 each).
    (row,) = replay([paper()], W, windows=[], evict_after=[])["policies"]
    assert bill(row) == (250_500 - 40_000, 131_000 - 15_500, 0, 0)
    saving = would_have_saved([paper()], W)
    assert (saving["raw"], saving["weighted"]) == (40_000, 15_500)


def test_a_replay_names_what_it_assumed_and_a_window_too_small():
    found = replay([paper()], W, windows=[60_000, 12_000], evict_after=[])
    assert found["compaction"]["assumed"] == ["summary_tokens", "context_after", "reread_tokens", "seconds"]
    assert [(row["too_small"], row["waiting_s"]) for row in found["policies"][:2]] == [(False, 60), (True, 0)]
    with pytest.raises(ValueError, match="at least 1"):
        replay([paper()], W, evict_after=[0])


@pytest.mark.parametrize("seed", range(20))
def test_a_policy_that_never_applies_equals_the_recording(seed):
    rng = random.Random(seed)
    calls = [Call(0, "m", Usage(*(rng.choice([0, rng.randrange(90_000)]) for _ in range(5)))) for _ in range(40)]
    results = [result(at, rng.randrange(9000)) for at in sorted(rng.choices(range(41), k=30))]
    compactions = [Compaction(at, seconds=5) for at in sorted(rng.sample(range(1, 41), 3))]
    conversations = [talk(Thread("t", calls=calls, results=results, compactions=compactions))]
    found = replay(conversations, W, windows=[max(call.usage.context for call in calls)], evict_after=[41])
    tokens = sum(count for name, count in totals(conversations).items() if name.endswith("_tokens"))
    weighted = pytest.approx(sum(W.of(call.usage) for call in calls), abs=1)
    assert [bill(row) for row in [found["recorded"], *found["policies"]]] == [(tokens, weighted, 3, 15)] * 4


def test_summarising_calls_are_beside_the_totals():
    conversation = compacted()
    conversation.usage_rows, conversation.raw_tokens = 9, 201_000
    assert totals([conversation]) == {
        "conversations": 1,
        "turns": 3,
        "input_tokens": 0,
        "cache_read_tokens": 12_000,
        "cache_write_tokens": 55_000,
        "output_tokens": 0,
        "compactions": 1,
    }
    found = overcount([conversation])
    assert (found["rows"], found["calls"], found["factor"]) == (9, 3, 3)
    assert (found["unlisted"]["calls"], found["unlisted"]["input_tokens"]) == (1, 40_000)


def test_profile():
    calls = [
        Call(1000, "big", Usage(cache_write_1h=100_000)),  # weighs 200,000
        Call(1010, "big", Usage(cache_read=100_000, cache_write_5m=120_000)),  # 160,000
        Call(1500, "big", Usage(cache_write_5m=480_000)),  # 600,000
    ]
    main = Thread("t", calls=calls, prompts=[Prompt(0, 990, "first"), Prompt(2, 1490, "second")])
    helper = Thread("s", is_subagent=True, calls=[Call(1020, "small", Usage(input=30_000, output=2000))])  # 40,000
    found = profile([talk(main, helper)], W)
    assert (found["weighted"], found["peak_context"], found["hit_rate"]) == (1_000_000, 480_000, 0.1205)
    assert (found["share_above_200k"], found["share_above_400k"], found["subagents"]["share"]) == (0.76, 0.6, 0.04)
    assert [(m["model"], m["share"]) for m in found["models"]] == [("big", 0.96), ("small", 0.04)]
    assert [(p["text"], p["weighted"]) for p in found["costliest_prompts"]] == [("second", 600_000), ("first", 400_000)]
    assert (found["gaps"]["over_5m"], found["gaps"]["over_1h"], found["gaps"]["seconds"]["max"]) == (1, 0, 490)
    (bust,) = found["cache_busts"]["largest"]
    assert (bust["at"], bust["tokens"], bust["weighted"], bust["cause"]) == (2, 220_000, 253_000, "cache expired")


def test_the_refill_after_a_compaction_is_no_cache_bust():
    assert profile([compacted()], W)["cache_busts"]["count"] == 0


def test_split():
    early = [talk(Thread("t", calls=growing(*[100] * count, start=1000))) for count in (2, 4, 12)]
    late = talk(Thread("t", calls=growing(100, 100, start=1100)))
    undated = talk(Thread("t", calls=[Call(0, "m", Usage(input=5))]))
    found = split([*early, late, undated], W, 1100)
    assert found["before"]["calls"] == {"mean": 6, "min": 2, "q1": 3, "median": 4, "q3": 8, "max": 12}
    assert (found["before"]["conversations"], found["after"]["conversations"]) == (3, 1)
    assert (found["after"]["wall_s"]["median"], found["change"]["calls"]) == (10, -0.5)
    assert (found["straddling"], found["undated"]) == (1, 1)
    assert split(early, W, 5000)["change"]["calls"] is None


@pytest.mark.parametrize("conversations", [[], [talk()], [talk(Thread("t"))], [paper(), compacted()]])
def test_every_section_is_plain_json_with_a_basis(conversations):
    sections = [finding(conversations, W) for finding in (profile, rent, would_have_saved, replay)]
    for section in [*sections, overcount(conversations), split(conversations, W, 1005)]:
        assert json.loads(json.dumps(section, allow_nan=False)) == section
        basis = section["basis"]
        assert set(basis.values() if isinstance(basis, dict) else [basis]) <= {"reported", "estimated"}
