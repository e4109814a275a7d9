"""Prices from the real bundled table."""

import random
import sys
from datetime import UTC, datetime
from importlib.util import find_spec

import pytest

from boundrun.audit.money import money
from boundrun.hosts.conversation import Call, Compaction, Conversation, Thread, Usage

needs_table = pytest.mark.skipif(not find_spec("genai_prices"), reason="needs the cost extra")
WHEN = datetime(2026, 1, 15, tzinfo=UTC)
SONNET = "claude-sonnet-4-5-20250929"


def call(model, *usage):
    return Call(WHEN.timestamp(), model, Usage(*usage))


def talk(*calls, host="claude-code", compactions=()):
    return Conversation("c", host, "/p", "/p/c.jsonl", [Thread("t", calls=list(calls), compactions=list(compactions))])


@needs_table
def test_each_kind_of_token_has_its_price():
    # A million cost $3 uncached, $0.30 read, $3.75 written for 5 minutes, $6 for an hour, and $15 as output.
    found = money([talk(call(SONNET, 1000, 100_000, 20_000, 10_000, 2000))], None)
    assert found["usd"] == pytest.approx(0.003 + 0.03 + 0.075 + 0.06 + 0.03)


@needs_table
@pytest.mark.parametrize(
    ("provider", "model", "usd"),
    [("anthropic", SONNET, 0.3), ("vertex", SONNET, 0.3), ("bedrock", SONNET, 0.33), ("openai", "gpt-5", 0.125)],
)
def test_providers(provider, model, usd):
    assert money([talk(call(model, 100_000))], provider)["usd"] == pytest.approx(usd)


@needs_table
def test_each_host_has_its_usual_provider():
    found = money([talk(call(SONNET, 1000)), talk(call("gpt-5", 1000), host="codex")], None)
    assert [model["provider"] for model in found["models"]] == ["anthropic", "openai"]


@needs_table
def test_an_unknown_model_is_named_and_not_priced():
    alone = money([talk(call("home-made", 1000), call("<synthetic>"))], None)
    assert (alone["usd"], alone["unknown_models"], alone["unpriced_calls"]) == (None, ["home-made"], 1)
    mixed = money([talk(call("home-made", 1000), call(SONNET, 1000))], None)
    assert (mixed["usd"], mixed["unknown_models"]) == (0.003, ["home-made"])


@needs_table
def test_summarising_calls_are_priced_beside_the_rest():
    found = money([talk(call(SONNET, 1000), compactions=[Compaction(1, unlisted_call=call(SONNET, 2000))])], None)
    assert (found["usd"], found["unlisted_usd"]) == (0.003, 0.006)


@needs_table
def test_grouped_calls_cost_what_they_cost_one_by_one_across_a_price_tier():
    rng = random.Random(1)
    calls = [call(SONNET, 5, rng.randrange(190_000, 205_000), 900, 0, rng.randrange(900)) for _ in range(100)]
    one_by_one = sum(money([talk(each)], None)["usd"] for each in calls)
    assert money([talk(*calls)], None)["usd"] == pytest.approx(one_by_one, rel=0.001)


def test_without_the_extra_the_section_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "genai_prices", None)
    found = money([talk(call(SONNET, 1000))], None)
    assert (found["available"], found["usd"]) == (False, None)
    assert "from its clone as '.[cost]'" in found["note"]


def test_an_unknown_provider_is_refused():
    with pytest.raises(ValueError, match="bedrock"):
        money([], "aws")
