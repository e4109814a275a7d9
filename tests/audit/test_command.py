"""`boundrun audit` as a user meets it, on small Claude Code transcripts that each test writes."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from support import TOKEN, as_json, on_terminal

USAGE = {"input_tokens": 10, "cache_read_input_tokens": 20_000, "cache_creation_input_tokens": 300, "output_tokens": 7}
NOISE = "".join(f"compiling unit {number:05}\n" for number in range(1200))[:24_000]


def record(folder, name="a", when="2026-03-01T12:00:00Z", cwd="/srv/shop", command="make", calls=4):
    """A prompt, then calls of three rows each. The first call runs a command that prints 6,000 tokens."""
    rows = [{"type": "user", "message": {"role": "user", "content": f"Please run {command}"}}]
    for number in range(calls):
        message = {"id": f"{name}{number}", "model": "claude-sonnet-4-5", "usage": USAGE}
        blocks = [{"type": "text", "text": "On it."}] * 3
        if number == 0:
            blocks[2] = {"type": "tool_use", "id": f"{name}-tool", "name": "Bash", "input": {"command": command}}
        rows += [{"type": "assistant", "message": {**message, "content": [block]}} for block in blocks]
        if number == 0:
            result = {"type": "tool_result", "tool_use_id": f"{name}-tool", "content": NOISE}
            rows.append({"type": "user", "message": {"role": "user", "content": [result]}})
    common = {"sessionId": name, "timestamp": when, "cwd": cwd}
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.jsonl"
    path.write_text("".join(json.dumps({**row, **common, "uuid": f"{name}-{n}"}) + "\n" for n, row in enumerate(rows)))
    return path


@pytest.fixture
def usual(scratch):
    return scratch.home / ".claude/projects/-srv-shop"


def conversations(*args, **options):
    return as_json("audit", "--json", *args, **options)["totals"]["conversations"]


def test_33_rows_for_11_calls_count_as_11(usual):
    record(usual, calls=11)
    found = as_json("audit", "--json")
    assert found["totals"] == {
        "conversations": 1,
        "turns": 11,
        "input_tokens": 110,
        "cache_read_tokens": 220_000,
        "cache_write_tokens": 3300,
        "output_tokens": 77,
        "compactions": 0,
    }
    assert not {"replay", "split", "setup"} & found.keys()


def test_the_text_names_the_offender_and_marks_each_section(usual, cli):
    record(usual, calls=16, command="make everything")
    record(usual, "b", when="2026-03-09T12:00:00Z")
    done = cli("audit", "--replay", "--split", "2026-03-05", "--setup")
    assert (done.returncode, done.stderr) == (0, "")
    assert any("90,000" in line and "make everything" in line for line in done.stdout.splitlines())
    headings = [section.splitlines()[0] for section in done.stdout.split("\n\n")]
    assert len(headings) == 10
    assert [heading for heading in headings if "reported" not in heading and "estimated" not in heading] == []


def test_no_transcripts_says_where_it_looked(scratch, cli):
    done = cli("audit")
    assert done.returncode == 0 and "No transcripts" in done.stdout
    assert ".claude" in done.stdout and ".codex" in done.stdout
    assert str(scratch.tmp) in cli("audit", scratch.tmp).stdout
    assert conversations("--replay", "--split", "today") == 0


def test_damage_is_counted_and_named_and_the_rest_is_read(usual, cli):
    path = record(usual, "hurt")
    path.write_text(path.read_text() + 'not JSON\n{"type": "novelty"}\n{"type": "assist')
    assert as_json("audit", "--json")["totals"]["turns"] == 4
    text = cli("audit").stdout
    assert all(words in text for words in ("hurt.jsonl", "1 bad line", "torn last line", "novelty"))


@pytest.mark.parametrize("day", ["2026-03-09", "2026/3/9", "20260309", "9 Mar 2026", "March 9, 2026"])
def test_since_and_until_both_include_their_day(usual, day):
    for number in (8, 9, 10):
        record(usual, f"c{number}", when=f"2026-03-{number:02}T12:00:00Z")
    assert conversations("--since", day, "--until", day, env={"TZ": "UTC"}) == 1


def test_times_spans_and_projects_select(usual, cli):
    record(usual, "old", when="2020-03-01T12:00:00Z")
    record(usual, "new", when=(datetime.now(UTC) - timedelta(days=3)).isoformat(), cwd="/srv/shopping")
    assert [conversations("--since", since) for since in ("1w", "2 days ago", "2020-03-01 13:00+02:00")] == [1, 0, 2]
    assert conversations("--project", "/srv/shop/") == 1
    assert "No conversation" in cli("audit", "--since", "yesterday").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--since", "03/04/2026"], "is not a date"),
        (["--split", "2026-02-30"], "is not a date"),
        (["--since", "2026-03-02", "--until", "2026-03-01"], "later than"),
        (["--replay", "250"], "at least 1K"),
        (["--evict-after", "0"], "from 1 up"),
        (["--provider", "acme"], "bedrock"),
        (["absent"], "absent: no such file"),
    ],
)
def test_a_mistake_is_one_line(cli, arguments, words):
    done = cli("audit", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_replay_takes_windows_and_leaves_paths_alone(scratch, cli):
    path = record(scratch.tmp)
    assert "400,000" in cli("audit", "--replay", path).stdout
    text = cli("audit", "--replay", "90k,0.5M", "70000", path, "--evict-after", "2").stdout
    assert (
        all(words in text for words in ("at 90,000", "at 500,000", "at 70,000", "after 2 calls"))
        and "400,000" not in text
    )


def test_the_weights_are_settings(usual):
    record(usual)
    assert as_json("audit", "--json")["profile"]["weighted"] == 4 * (10 + 2000 + 375 + 35)
    dearer = as_json("audit", "--json", env={"BOUNDRUN_WEIGHT_CACHE_READ": "0.5"})
    assert dearer["profile"]["weighted"] == 4 * (10 + 10_000 + 375 + 35)


def test_a_transcripts_text_is_masked_on_request_and_cannot_steer_the_terminal(usual, cli):
    record(usual, command=f"make \x1b[2J {TOKEN}")
    plain = cli("audit").stdout
    assert TOKEN in plain and "\x1b" not in plain
    for options in ([], ["--json"]):
        masked = cli("audit", "--redact", *options).stdout
        assert "make" in masked and TOKEN[:12] not in masked


def test_only_a_terminal_gets_a_progress_bar(usual, cli):
    record(usual)
    with on_terminal("audit") as terminal:
        assert b"Reading transcripts" in terminal.finish()
    done = cli("audit")
    assert done.stderr == "" and "Reading transcripts" not in done.stdout
