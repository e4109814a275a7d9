"""Transcripts that mislead a naive count, in the audit, the status line and the brief."""

import gzip
import json
import sys

import pytest
from audit.transcripts import START, ClaudeCode, Codex

from boundrun.audit.transcripts import read
from support import as_json, boundrun

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

both_hosts = pytest.mark.parametrize("host", [ClaudeCode, Codex])


def sizes(folder, *transcripts):
    for transcript in transcripts:
        transcript.write(folder)
    found = read([str(folder)]).conversations
    return [[call.usage.context for call in thread.calls] for each in found for thread in each.threads]


def status(path, **window):
    given = {"session_id": "c1", "transcript_path": str(path), "context_window": window}
    return as_json("statusline", "--json", input=json.dumps(given))


def nudge(path):
    given = {"session_id": "c1", "transcript_path": str(path), "hook_event_name": "UserPromptSubmit"}
    return boundrun("hook", "claude-code", input=json.dumps(given)).stdout


def five_calls(host):
    talk = host().prompt("Go")
    for size in range(100, 105):
        if host is Codex:
            talk.shell("ls", "a", input=size)
        else:
            talk.call(input=size, rows=2).tool("Bash", "a", command="ls").tool("Read", "b", file_path="b")
    return talk.behind_a_gateway()


@both_hosts
def test_a_gateways_one_id_hides_no_call_and_a_copy_still_adds_none(tmp_path, host):
    first, second = five_calls(host), five_calls(host)
    first.write(tmp_path / "copy")
    fork = first.fork().prompt("More").call(input=7).behind_a_gateway()
    assert sizes(tmp_path, first, second, fork) == [[100, 101, 102, 103, 104]] * 2 + [[7]]


@pytest.mark.parametrize("request_id", [None, "the same", "its own"])
def test_equal_replies_are_told_apart_by_what_is_between_them(tmp_path, request_id):
    talk = ClaudeCode()
    for number in range(3):
        talk.prompt("Go").call(input=100 + number * (request_id == "the same"), rows=2).behind_a_gateway()
        for row in talk.rows[-2:] if request_id else ():
            row["requestId"] = "r" if request_id == "the same" else f"r{number}"
    assert len(sizes(tmp_path, talk)[0]) == 3


@pytest.mark.parametrize("is_numbered", [False, True])
def test_equal_sizes_are_told_apart_by_each_replys_first_block(tmp_path, is_numbered):
    talk = ClaudeCode()
    for _ in range(5):
        talk.call(input=100).tool("Bash", "a", command="ls").tool("Read", "b", file_path="b")
        if is_numbered:  # and without words
            del talk.rows[-5]
            talk.rows[-4]["apiBlockIndex"], talk.rows[-2]["apiBlockIndex"] = 0, 1
    assert sizes(tmp_path, talk.behind_a_gateway()) == [[100] * 5]


def test_a_gateways_first_guess_of_a_prompt_is_no_call_of_its_own(tmp_path):
    talk = ClaudeCode().call(input=90, output=0).tool("Bash", "a", command="ls").call(input=100, output=40)
    assert sizes(tmp_path, talk.behind_a_gateway()) == [[100]]


def test_a_side_questions_replay_of_a_reply_is_no_call(tmp_path):
    talk = ClaudeCode().call(input=100)
    talk.rows[0]["requestId"] = "r1"
    aside = talk.subagent().row("assistant", message=talk.message, requestId="r2").call(input=7)
    assert sizes(tmp_path, talk, aside) == [[100], [7]]


def test_the_status_line_follows_a_gateways_calls(scratch):
    talk = ClaudeCode("c1").call(input=10_000).tool("Bash", "x" * 48_000, command="make").behind_a_gateway()
    assert status(talk.write(scratch.home))["quality"] == 55
    path = talk.call(input=25_000).behind_a_gateway().write(scratch.home)
    found = status(path, context_window_size=100_000)
    assert (found["fill"], found["quality"]) == (25, 60)


def advised():
    talk = ClaudeCode("c1").prompt("Go").call(input=0, write=149_000)
    return talk.iterated(("message", 150_000), ("advisor_message", 160_000), ("message", 150_000))


def test_two_prompts_of_one_call_are_both_paid_for_but_are_one_context(scratch):
    found = as_json("audit", "--json", advised().tool("Bash", "a", command="ls").write(scratch.home))
    assert (found["totals"]["turns"], found["totals"]["cache_read_tokens"]) == (2, 300_000)
    assert (found["profile"]["peak_context"], found["profile"]["share_above_200k"]) == (150_000, 0)
    assert found["overcount"]["unlisted"]["cache_read_tokens"] == 160_000


def test_iterations_that_only_a_calls_last_row_has(tmp_path):
    talk = ClaudeCode().call(input=0, read=100).iterated(("message", 100), ("message", 120)).behind_a_gateway()
    assert sizes(tmp_path, talk) == [[100, 120]]


@pytest.mark.parametrize("told", [{}, {"used_percentage": 100, "current_usage": {"cache_read_input_tokens": 300_000}}])
def test_they_fill_the_window_once_and_bring_no_nudge(scratch, told):
    path = advised().write(scratch.home)
    assert status(path, context_window_size=300_000, **told)["fill"] == 50
    assert nudge(path) == ""
    assert "nearly full" in nudge(advised().call(read=290_000).write(scratch.home))


def compressed(path, suffix=".zst"):
    packed = path.with_name(path.name + suffix)
    packed.write_bytes({".zst": zstd, ".gz": gzip}[suffix].compress(path.read_bytes()))
    path.unlink()
    return packed


@both_hosts
@pytest.mark.parametrize("suffix", [".zst", ".gz"])
def test_a_compressed_transcript_is_read_unless_its_plain_form_is_there(tmp_path, host, suffix):
    talk = host().call(input=1).call(input=2)
    compressed(talk.write(tmp_path), suffix)
    assert sizes(tmp_path) == [[1, 2]]
    assert (sizes(tmp_path, talk.call(input=3)), read([str(tmp_path)]).files) == ([[1, 2, 3]], 1)


def test_a_damaged_compressed_transcript_is_named_and_its_start_counts(tmp_path):
    talk = Codex()
    for _ in range(400):
        talk.call()
    path = compressed(talk.write(tmp_path))
    path.write_bytes(path.read_bytes()[:-50])
    (tmp_path / "noise.jsonl.zst").write_bytes(b"no frame")
    found = read([str(tmp_path)])
    assert ["cannot be decompressed" in each.error for each in found.damage] == [True, True]
    assert 100 < len(found.conversations[0].threads[0].calls) < 400


def test_the_brief_finds_a_compressed_rollout(scratch, cli):
    talk = Codex("c1", project=str(scratch.work)).prompt("Fix the rounding").shell("make", "error: no\n", exit=2)
    compressed(talk.hook("x" * 20_000).write(scratch.home / ".codex"))
    for arguments in ([], ["--conversation", "c1"]):
        text = cli("brief", *arguments).stdout
        assert "Fix the rounding" in text and "hook context" in text


@both_hosts
def test_a_hooks_text_pays_rent_and_is_on_the_bill(scratch, host):
    talk = host().call(input=9950, output=5).hook("x" * 20_000).call(input=5005, read=9950, output=5)
    found = as_json("audit", "--json", talk.write(scratch.home))
    assert {"part": "hooks and attachments", "weighted": 5000, "share": 0.3125} in found["bill"]
    assert [(each["tokens"], each["pattern"]) for each in found["rent"]["offenders"]] == [(5000, "wordy hook")]


@pytest.mark.parametrize(
    ("attachment", "rendered", "tokens"),
    [
        ({"type": "hook_success", "hookEvent": "SessionStart", "content": "x" * 400, "stdout": "x" * 400}, None, [100]),
        ({"type": "hook_blocking_error", "blockingError": {"blockingError": "x" * 400}}, None, [100]),
        ({"type": "hook_additional_context", "content": ["x" * 20_000]}, "a preview" * 4, [9]),
        ({"type": "hook_success", "hookEvent": "PostToolUse", "content": "only for the user"}, None, []),
        ({"type": "hook_system_message", "content": "only for the user"}, None, []),
    ],
)
def test_only_what_the_model_was_sent_of_a_hook_counts(tmp_path, attachment, rendered, tokens):
    more = {"rendered": [{"content": rendered}]} if rendered else {}
    ClaudeCode().row("attachment", attachment=attachment, **more).call().write(tmp_path)
    assert [each.tokens for each in read([str(tmp_path)]).conversations[0].threads[0].results] == tokens


def test_a_hooks_text_lowers_quality_also_right_after_a_compaction_and_is_in_the_brief(scratch, cli):
    talk = ClaudeCode("c1", project=str(scratch.work), time=START).prompt("Go").call().compact()
    talk.hook("x" * 20_000, "SessionStart").call(input=9995)
    talk.row("attachment", attachment={"type": "queued_command", "prompt": "Also fix the tax table"})
    found = status(talk.write(scratch.home / ".claude"))
    assert (found["wasted_tokens"], found["quality"]) == (3000, 70)
    text = cli("brief", "--conversation", "c1").stdout
    assert "hook SessionStart" in text and "Also fix the tax table" in text


@both_hosts
def test_a_row_of_an_unknown_type_is_damage_only_if_it_may_hold_tokens(scratch, cli, host):
    talk = host().call().raw({"type": "bridge-session", "lastSequenceNum": 4}).raw({"type": "novel", "n": {"a": 1}})
    path = talk.write(scratch.home)
    found = as_json("audit", "--json", path)
    assert (found["damage"], found["skipped_rows"]["novel"]) == ([], 1)
    assert "could not be read" not in cli("audit", path).stdout
    talk.raw({"type": "meter", "payload": {"input_tokens": 9}}).write(scratch.home)
    assert as_json("audit", "--json", path)["damage"][0]["unknown_rows"] == {"meter": 1}
