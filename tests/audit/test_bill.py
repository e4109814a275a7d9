"""The bill's parts and the advice, against figures worked out on paper."""

import random
import re

import pytest
from audit.transcripts import START, ClaudeCode, Codex

from boundrun.audit import advice, bill
from boundrun.audit.measures import added, all_calls
from boundrun.audit.transcripts import read
from boundrun.hosts.conversation import Weights
from support import as_json

WEIGHTS = Weights()


def conversations(folder, *transcripts, **options):
    for transcript in transcripts:
        transcript.write(folder)
    return read([str(folder)], **options).conversations


@pytest.fixture
def parts(tmp_path):
    def of(*transcripts, **options):
        found = bill.parts(bill.accounts(conversations(tmp_path, *transcripts, **options), WEIGHTS))
        return {each["part"]: each["weighted"] for each in found}

    return of


@pytest.fixture
def advised(tmp_path):
    def of(*transcripts):
        found = conversations(tmp_path, *transcripts)
        return advice.advice(bill.accounts(found, WEIGHTS), WEIGHTS, [])

    return of


def opened(tokens=10_000, output=0, stop="tool_use"):
    return ClaudeCode().call(input=0, write=tokens, output=output, stop=stop)


def then(talk, read, write, output=0, **more):
    return talk.call(input=0, read=read, write=write, output=output, stop="tool_use", **more)


def test_growth_goes_to_what_entered_and_is_paid_for_at_every_later_call(parts):
    talk = opened(output=200).tool("Bash", "x" * 11_996, command="make").tool("Read", "x" * 3996, file_path="a")
    then(talk, 10_000, 6200)  # denser than 4 bytes a token: 4,500 and 1,500
    then(talk.prompt("x" * 1600), 16_200, 400)
    then(talk.hook("x" * 3200), 16_600, 800)
    assert parts(talk) == {
        "fixed start": 10_000 * (1.25 + 0.3),
        "tool results: Bash": 4500 * (1.25 + 0.2),
        "tool results: Read": 1500 * (1.25 + 0.2),
        "new output": 200 * 5,
        "hooks and attachments": 800 * 1.25,
        "user's text": 400 * (1.25 + 0.1),
        "earlier output and tool inputs": 200 * (1.25 + 0.2),
        "unexplained": 0,
    }


def test_growth_that_no_text_accounts_for_stays_unexplained(parts):
    found = parts(then(opened().tool("Bash", "x" * 4000, command="make"), 10_000, 41_000))
    assert (found["tool results: Bash"], found["unexplained"]) == (1000 * 1.25, 40_000 * 1.25)


def test_an_image_accounts_for_growth_though_it_has_no_text(parts):
    found = parts(then(opened().tool("Read", [{"type": "image", "source": {}}], file_path="a.png"), 10_000, 3000))
    assert (found["tool results: Read"], found["unexplained"]) == (3750, 0)


def test_a_reply_whose_count_was_never_final_counts_by_its_size(parts):
    found = parts(
        then(opened(output=2, stop=None).tool("Write", "", file_path="a", content="x" * 16_000), 10_000, 4000)
    )
    assert found["earlier output and tool inputs"] == pytest.approx(5000, abs=5)
    assert found["unexplained"] == 0


def test_output_that_the_host_never_counted_is_named_beside_the_bill(scratch, cli):
    talk = opened(output=2, stop=None).tool("Write", "", file_path="a", content="x" * 16_000)
    then(talk, 10_000, 4000, output=900).write(scratch.home / ".claude")
    found = as_json("audit", "--json")
    assert found["uncounted_output"] == {"basis": "estimated", "calls": 1, "tokens": 4000}
    assert found["totals"]["output_tokens"] == 902
    assert "New output is too low by about 4,000 tokens" in cli("audit").stdout


@pytest.mark.parametrize(
    ("pause", "model", "cause"),
    [(400, None, "expired"), (0, "claude-opus-4-1", "model changed"), (0, None, "cause unknown")],
)
def test_a_rewritten_cache_costs_what_a_read_would_not_have(parts, pause, model, cause):
    found = parts(then(opened().wait(pause), 0, 10_000, model=model))
    assert found == {"fixed start": 13_500, f"cache rewritten: {cause}": 11_500, "unexplained": 0}


def test_a_compaction_ends_what_results_pay_and_leaves_the_fixed_start(parts):
    talk = then(opened().tool("Read", "x" * 80_000, file_path="a"), 10_000, 20_000)
    then(talk.compact().hook("x" * 400, "SessionStart"), 6000, 7100)
    assert parts(then(talk, 13_100, 0)) == {
        "tool results: Read": 25_000,
        "fixed start": 10_000 * (1.25 + 0.3),
        "cache rewritten: compaction": 4000 * 1.15,
        "kept by compaction": 3750 + 300,
        "hooks and attachments": 100 * 1.35,
        "unexplained": 0,
    }


def test_dropped_reasoning_and_cleared_results_stop_paying(parts):
    talk = then(opened(output=4000).tool("Read", "x" * 32_000, file_path="a"), 10_000, 12_000)
    then(talk.prompt("x" * 400), 10_000, 8100)  # the reasoning is gone
    then(talk, 10_000, 100)  # and now the file
    found = parts(talk)
    assert (found["earlier output and tool inputs"], found["tool results: Read"]) == (4000 * 1.25, 8000 * 1.35)
    assert found["cache rewritten: history shortened"] == 8000 * 1.15


def test_history_from_a_parent_or_from_before_the_period_is_no_fixed_start(parts):
    talk = then(opened().tool("Read", "x" * 80_000, file_path="a"), 10_000, 20_000)
    wanted = {"inherited history": 2000, "fixed start": 1000, "unexplained": 0}
    assert parts(then(talk.wait(100), 30_000, 0), since=START + 50) == wanted
    assert parts(then(talk.fork(), 30_000, 0), since=talk.time + 30) == wanted


def test_codexs_instructions_prompts_and_forks(parts):
    talk = Codex().row("response_item", type="message", role="developer", content=[{"text": "x" * 8000}])
    talk.row("response_item", type="message", role="user", content=[{"text": "x" * 4000}])
    talk.shell("make", "x" * 8000, input=11_000, output=0).call(input=2000, read=11_000, output=0)
    assert parts(talk, talk.fork().call(input=0, read=13_000, output=0)) == {
        "fixed start": 11_000 + 1100,
        "tool results: exec_command": 2000,
        "user's text": 1100,
        "inherited history": 200,
        "unexplained": 0,
    }


def odd_talk(rng):
    talk = ClaudeCode().call()
    for _ in range(rng.randrange(60)):
        size = rng.choice([0, 30, 5000, 90_000])
        rng.choice([talk.prompt, talk.hook, lambda text: talk.tool(rng.choice("ABC"), text)])("x" * size)
        if rng.random() < 0.1:
            talk.compact()
        tokens = {name: rng.choice([0, 7, 900, 40_000]) for name in ("input", "read", "write", "write_1h", "output")}
        talk.wait(rng.choice([0, 4000])).call(**tokens, model=rng.choice("aaab"))
    return talk


@pytest.mark.parametrize("seed", range(30))
def test_the_parts_add_up_whatever_the_counts(tmp_path, seed):
    found = conversations(tmp_path, odd_talk(random.Random(seed)))
    accounts, whole = bill.accounts(found, WEIGHTS), WEIGHTS.of(added(all_calls(found)))
    assert sum(bill.by_part(accounts).values()) == pytest.approx(whole)
    assert min(bill.by_part(accounts).values()) > -0.01
    listed = bill.parts(accounts)
    assert sum(each["share"] for each in listed) == pytest.approx(1, abs=1e-9)
    changes = advice.advice(accounts, WEIGHTS, [])
    large = {each["part"] for each in listed[:-1] if each["share"] > advice.LARGE_SHARE}
    assert large <= {part for each in changes for part in each["parts"]}
    costs = bill.by_part(accounts)
    assert all(0 < each["weighted"] <= (sum(map(costs.get, each["parts"])) or whole) + 1 for each in changes)


def test_pauses_under_an_hour_are_worth_the_longer_cache_less_its_price(advised):
    talk = opened(100_000)
    for _ in range(4):
        then(talk.wait(600), 0, 100_000)
    best = advised(talk)[0]
    assert "an hour" in best["change"]
    assert (best["weighted"], best["is_guess"]) == (460_000 - 100_000 * 0.75, False)


def test_a_repeated_read_is_worth_its_rent_and_the_start_only_a_guess(advised):
    talk = then(opened().tool("Read", "x" * 8000, file_path="a"), 10_000, 2000)
    found = advised(then(talk.tool("Read", "x" * 8000, file_path="a"), 12_000, 2000))
    assert [(each["parts"], each["weighted"], each["is_guess"]) for each in found] == [
        (["fixed start"], 14_500 / 4, True),
        (["tool results: Read"], 2500, False),
    ]


def test_calls_that_never_use_the_cache_are_told_so(advised):
    talk = ClaudeCode()
    for _ in range(11):
        talk.call(input=10_000, output=0)
    best = advised(talk)[0]
    assert ("caching" in best["change"], best["weighted"]) == (True, 100_000 * 0.9 - 10_000 * 0.25)


def test_a_cache_would_not_have_outlasted_a_pause_or_another_model(advised):
    talk = ClaudeCode()
    for _ in range(9):
        talk.call(input=10_000, output=0)
    talk.wait(600).call(input=10_000, output=0).call(input=10_000, output=0, model="claude-opus-4-1")
    assert advised(talk)[0]["weighted"] == 80_000 * 0.9 - 30_000 * 0.25


def test_the_longer_cache_is_offered_only_where_the_host_has_one(advised):
    talk = Codex()
    for _ in range(5):
        talk.wait(600).call(input=0, write=100_000, output=0)
    changes = advised(talk, then(opened(), 10_000, 100))
    assert [each["parts"] for each in changes if "an hour" in each["change"]] == []
    assert [bill.EXPIRED] in [each["parts"] for each in changes]


def test_a_cleared_result_saves_nothing_more_whatever_other_conversations_cost(advised):
    cleared = then(opened().tool("Read", "x" * 40_000, file_path="a"), 10_000, 10_000)
    for _ in range(30):
        then(cleared, 10_000, 0)
    dense = then(opened().tool("Read", "x" * 8000, file_path="b"), 10_000, 5000)
    (reads,) = [each for each in advised(cleared, dense) if each["parts"] == ["tool results: Read"]]
    assert reads["weighted"] == 8000 * 1.25


def test_a_long_label_keeps_its_files_name(scratch, cli):
    talk = opened().tool("Read", "x" * 8000, file_path="/deep" * 90 + "/prices.py")
    then(talk, 10_000, 2000).write(scratch.home / ".claude")
    text = cli("audit").stdout
    assert re.search(r"(?m)Read /deep/\S{,45}/prices\.py$", text)
    assert not re.search(r"(?i)\brent\b", text)


def test_the_audit_opens_with_three_changes_and_its_bill_is_the_weighted_total(scratch, cli):
    odd_talk(random.Random(5)).write(scratch.home / ".claude")
    found = as_json("audit", "--json")
    assert {tuple(each) for each in found["bill"]} == {("part", "weighted", "share")}
    assert sum(each["weighted"] for each in found["bill"]) == found["profile"]["weighted"]
    opening = cli("audit").stdout.split("\n\n")[0]
    assert [each["change"] in opening for each in found["advice"][:4]] == [True, True, True, False]
