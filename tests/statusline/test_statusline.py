"""The status line and the nudge, over transcripts that grow, tear and get replaced."""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from audit.transcripts import ClaudeCode

from boundrun.audit import transcripts
from boundrun.audit.quality import quality
from boundrun.base.settings import Settings
from boundrun.hosts.claude_code import HOST
from boundrun.hosts.claude_code.status import gauge_in
from boundrun.hosts.payload import Payload
from boundrun.statusline import follow, gauge, prompt
from boundrun.statusline.figures import figures
from boundrun.statusline.nudge import SENTENCE
from boundrun.store import faults
from support import TOKEN, as_json, boundrun, python

IN_CONVERSATION = {"CLAUDE_CODE_SESSION_ID": "c1"}


def payload(path, **window):
    return {"session_id": "c1", "transcript_path": str(path), "context_window": window}


def look(path, **window):
    return figures(HOST, gauge_in(Payload(payload(path, **window))), Settings())


def line(given, **env):
    done = boundrun("statusline", input=json.dumps(given), env=env)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def audited(path):
    """Quality and compactions, as the audit finds them."""
    threads = [conversation.threads[0] for conversation in transcripts.read([str(path)]).conversations]
    return (quality(threads[0]), len(threads[0].compactions)) if threads else (100, 0)


def with_quality(wanted, talk=None):
    """A context of 100,000 tokens, with oversized output that brings it down to `wanted`."""
    talk = (talk or ClaudeCode("c1")).call()
    return talk.tool("Bash", "x" * 4 * (2000 + 1000 * (100 - wanted)), command="make").call(input=99_995)


def random_talk(rng):
    talk = ClaudeCode("c1").prompt("Go").call()
    commands = ["make", "é" * 400 + "a", "é" * 400 + "b", "x" * 280 + f" {TOKEN}", "x" * 280 + f" {TOKEN[::-1]}"]
    for _ in range(rng.randrange(20, 120)):
        text = rng.choice(["", "ü" * 900, "b" * 3000, "c" * 12_000, "[boundrun] " + "d" * 9000, '"compact_boundary"'])
        text += rng.choice(["", "", "", "\n... [9 lines truncated] ..."])
        failed, step = rng.random() < 0.1, rng.random()
        if step < 0.2:
            talk.call(read=rng.randrange(60_000), output=rng.randrange(900), rows=rng.randint(1, 3))
        elif step < 0.55:
            talk.tool("Read", text, failed, file_path=rng.choice("ab"), **rng.choice([{}, {}, {"offset": 5}]))
        elif step < 0.75:
            talk.tool("Bash", text, failed, command=rng.choice(commands))
        elif step < 0.88:
            talk.tool(rng.choice(["Edit", "Grep", "Agent", "mcp__db__query"]), text, failed, file_path="a")
        elif step < 0.91:
            talk.compact()
        elif step < 0.95:
            talk.raw(rng.choice([row for row in talk.rows if isinstance(row, dict)]))
        elif step < 0.97:
            talk.rows += with_quality(95, talk.subagent()).compact().rows
        else:
            talk.raw(rng.choice(['{"type": "assistant", "mess', "[]", ""]))
    return talk


@pytest.mark.parametrize("seed", range(40))
def test_a_transcript_fed_in_random_pieces_has_the_audits_quality(scratch, seed):
    rng = random.Random(seed)
    path = random_talk(rng).write(scratch.home)
    data = path.read_bytes()
    line_ends = [at for at, byte in enumerate(data) if byte == ord("\n")]
    cuts = rng.sample(range(len(data)), 10) + [at + rng.randint(0, 1) for at in rng.sample(line_ends, 10)]
    path.write_bytes(b"")
    for cut in [*sorted(cuts), len(data)]:
        with path.open("ab") as file:
            file.write(data[file.tell() : cut])
        found = look(path)
        assert (found["quality"], found["compactions"]) == audited(path), cut
    gauge_files = list((scratch.state / "gauges").iterdir())
    assert not any(TOKEN[:12] in file.read_text() for file in gauge_files)
    for file in gauge_files:
        file.unlink()
    assert look(path) == found


def test_only_new_rows_are_parsed_and_at_first_only_those_near_the_last_compaction(scratch, monkeypatch):
    parsed, parse = [], follow.parse
    monkeypatch.setattr(follow, "parse", lambda line: parsed.append(line) or parse(line))
    talk = ClaudeCode("c1").call().tool("Bash", "early", command="make")
    for _ in range(4):
        with_quality(10, talk).compact()
    path = with_quality(90, talk).write(scratch.home)
    assert (look(path)["quality"], look(path)["compactions"]) == (90, 4)
    assert not any(b"early" in line for line in parsed)
    parsed.clear()
    talk.call(input=49_995).write(scratch.home)
    assert look(path)["quality"] == 80
    assert [json.loads(line) for line in parsed if b"uuid" in line] == talk.rows[-1:]


@pytest.mark.parametrize("moved_in", [False, True])
@pytest.mark.parametrize("wanted", [95, 70, 20])
def test_a_transcript_that_shrank_or_was_replaced_is_read_anew(scratch, wanted, moved_in):
    path = with_quality(70, ClaudeCode("c1").call().compact()).write(scratch.home)
    assert look(path)["compactions"] == 1
    with_quality(wanted).write(scratch.tmp if moved_in else scratch.home).replace(path)
    assert (look(path)["quality"], look(path)["compactions"]) == (wanted, 0)


def test_damaged_or_unwritable_state_costs_nothing_but_time(scratch):
    path = with_quality(50).write(scratch.home)
    look(path)
    for file in (scratch.state / "gauges").iterdir():
        file.write_text(file.read_text().replace("50000", "10000"))
    assert look(path)["quality"] == 50
    assert "quality 50" in line(payload(path), BOUNDRUN_HOME=str(path / "under-a-file"))


def test_processes_at_once_agree_and_only_one_nudges(scratch):
    given = json.dumps({**payload(with_quality(50).write(scratch.home)), "hook_event_name": "UserPromptSubmit"})
    calls = [("statusline", "--json"), ("hook", "claude-code")] * 4
    with ThreadPoolExecutor(len(calls)) as pool:
        printed = list(pool.map(lambda words: boundrun(*words, input=given).stdout, calls))
    assert [json.loads(text)["quality"] for text in printed[::2]] == [50] * 4
    assert sum(SENTENCE in text for text in printed[1::2]) == 1


@pytest.mark.parametrize(
    ("fill", "code"), [(0, "32"), (49, "32"), (50, "33"), (69, "33"), (70, "38;5;208"), (79, "38;5;208"), (80, "31")]
)
def test_colour_bands(fill, code):
    assert line(payload("none", used_percentage=fill)) == f"\x1b[{code}mcontext {fill}%\x1b[0m\n"


def test_the_first_payload_no_color_and_the_switch():
    assert (
        line(payload("none", context_window_size=200_000, current_usage=None, used_percentage=None)) == "context --\n"
    )
    assert line(payload("none", current_usage={"input_tokens": 50_000}), NO_COLOR="1") == "context 25%\n"
    assert line(payload("none", used_percentage=5), BOUNDRUN_STATUSLINE="off") == ""


@pytest.mark.parametrize(
    "given",
    [
        b"",
        b"\xff\x00",
        b"[" * 100_000,
        b"[1]",
        b'{"session_id": "../../x", "transcript_path": "/", "cwd": "/\\u0000"}',
        b'{"session_id": "\\ud800", "transcript_path": "a\\u0000b", "model": 3, "context_window": []}',
        b'{"transcript_path": "pipe", "context_window": {"used_percentage": NaN, "context_window_size": -1}}',
    ],
    ids=range(7),
)
def test_any_input_gets_a_line_and_exit_0(scratch, given):
    subprocess.run(["mkfifo", "pipe"], check=True)
    done = boundrun("statusline", input=given)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"context --\n", b"")
    assert faults.recent() == []


def test_text_from_the_payload_stays_text():
    name = "\x1b]0;t\x07\n\u202e\ud800$(id){0}%s"
    assert line({"model": {"display_name": name}}) == "?]0;t? ??$(id){0}%s | context --\n"


def test_the_last_run_and_the_net_saving_are_the_conversations_own(scratch):
    path = with_quality(90, ClaudeCode("c1").call().compact()).write(scratch.home)
    noisy = python("print('line\\n' * 5000)")
    boundrun("--budget", "100", "--", *noisy, env=IN_CONVERSATION)
    assert look(path)["net_tokens"] == as_json("stats", "--json")["totals"]["net_tokens"] > 5000
    boundrun("show", env=IN_CONVERSATION)
    boundrun("--", "false", env=IN_CONVERSATION)
    net = as_json("stats", "--json")["totals"]["net_tokens"]
    boundrun("--budget", "100", "--", *noisy, env={"CLAUDE_CODE_SESSION_ID": "c10"})
    assert as_json("statusline", "--json", input=json.dumps(payload(path)))["net_tokens"] == net
    printed = line(payload(path, context_window_size=200_000), NO_COLOR="1")
    assert printed.startswith("context 50% | quality 90 | 1 compaction | false: exit 1 | net saving ")


def test_the_ledger_may_be_old_torn_or_deleted(scratch):
    entry = "1\trun\tabcde\tmake\tc1\t9000\t8000\t400\n"
    old, today = (scratch.state / "ledger" / day for day in ("2020-01-01", time.strftime("%Y-%m-%d")))
    old.parent.mkdir(parents=True)
    old.write_text(entry)
    today.write_text(entry + entry[:-2])
    assert [look("none")["net_tokens"] for _ in range(2)] == [3800, 3800]
    today.write_text(entry * 2)
    assert look("none")["net_tokens"] == 5700
    today.unlink()
    assert look("none")["net_tokens"] == 1900


def test_prune_deletes_the_state(scratch):
    look(with_quality(90).write(scratch.home))
    boundrun("prune")
    boundrun("prune", "--all", "--dry-run")
    assert list((scratch.state / "gauges").iterdir())
    boundrun("prune", "--all")
    assert not list((scratch.state / "gauges").iterdir())


def test_the_status_line_imports_nothing_slow(scratch):
    given = json.dumps(payload(with_quality(90).write(scratch.home)))
    code = "import sys; had = set(sys.modules); from boundrun.cli.statusline import main; main([]); "
    code += "print(sorted({'argparse', 'dataclasses', 'typing'} & set(sys.modules) - had))"
    printed = subprocess.run([sys.executable, "-c", code], input=given, text=True, capture_output=True).stdout
    assert printed == "context -- | quality 90 | 0 compactions\n[]\n"


@pytest.fixture
def says(scratch, monkeypatch):
    """Whether a prompt, this many seconds after the transcript's last row, gets the sentence."""

    def ask(talk, wait=0):
        path = talk.wait(wait).write(scratch.home)
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: talk.time)
            return prompt.sentence(HOST, gauge_in(Payload(payload(path))), Settings()) == SENTENCE

    return ask


def test_the_nudge_comes_three_times_five_minutes_apart(says):
    talk = with_quality(59)
    assert [says(talk, wait) for wait in (0, 299, 1, 300, 300, 9000)] == [True, False, True, True, False, False]
    assert not says(with_quality(10, talk.compact()), 9000)


def test_the_nudge_comes_when_quality_has_fallen_by_15_points(says):
    talk = with_quality(86)
    assert not says(talk)
    assert says(talk.tool("Grep", "y" * 12_000, pattern="y").call(input=99_995))
    assert not says(talk, 600)
    assert says(talk.call(input=49_995))


@pytest.mark.parametrize(("window", "expected"), [(None, False), (125_000, False), (123_000, True)])
def test_the_nudge_knows_the_fill_from_a_window_that_it_was_told_before(says, window, expected):
    look("none", context_window_size=window)
    gauge.remember_window(gauge_in(Payload({**payload("none", context_window_size=9), "agent_id": "a1"})), Settings())
    assert says(with_quality(100)) == expected


def test_no_nudge_just_after_a_compaction(says):
    talk = with_quality(10).compact()
    assert not says(talk, 900)
    assert not says(with_quality(10, talk.compact()), 200)
    assert says(talk, 100)


@pytest.mark.parametrize(("name", "value"), [("BOUNDRUN_NUDGE", "off"), ("BOUNDRUN_HOME", "/dev/null/state")])
def test_no_nudge_when_it_is_off_or_cannot_be_counted(says, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert not says(with_quality(10))
