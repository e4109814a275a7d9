"""Baselines, lint identities, and what happens when earlier runs are missing."""

import json
import os
import random
import sys
from pathlib import Path

import pytest

import boundrun
from support import as_json, sh


def probes(seed, *extra):
    chance, names = random.Random(1), []
    for _ in range(450):
        names.append(
            " ".join("".join(chance.choices("ghijklmnopqrstuvwxyz", k=6)) for _ in range(chance.randint(1, 4)))
        )
    lines = [f"error: optional {name} probe failed" for name in names]
    random.Random(seed).shuffle(lines)
    return "\n".join([*lines[:200], *extra, *lines[200:], ""])


def replay(cli, text, status, *options):
    Path("out").write_text(text)
    Path("status").write_text(str(status))
    Path("job.sh").write_text("cat out; exit $(cat status)")  # on the command line, cat would make it content
    return cli(*options, "--", "sh", "job.sh").stdout


def test_the_last_passing_run_is_a_baseline(cli):
    replay(cli, probes(1), 0)
    replay(cli, "it would not start\n", 1)
    summary = replay(cli, probes(2, "quota of 40 seats reached"), 1)
    assert "quota of 40 seats reached" in summary and summary.count("probe failed") < 15


def test_summarize_takes_a_baseline(cli):
    Path("good.log").write_text(probes(1))
    Path("bad.log").write_text(probes(2, "quota of 40 seats reached"))
    summary = cli("summarize", "bad.log", "--baseline", "good.log").stdout
    assert "quota of 40 seats reached" in summary and summary.count("probe failed") < 15
    assert "missing.log" in cli("summarize", "bad.log", "--baseline", "missing.log").stderr


def test_a_count_that_turned_bad_is_not_old_news():
    good = "".join(f"shard {n}: errors=0\n" for n in range(900))
    summary = boundrun.summarize(good.replace("450: errors=0", "450: errors=3"), exit=1, baseline=good.encode()).summary
    assert "shard 450: errors=3" in summary


def test_a_run_that_exits_0_is_not_measured_against_itself(cli):
    text = "".join(f"copied block {n}\n" for n in range(2000)).replace(
        "block 900\n", "block 900\nError: disk is full\n"
    )
    assert all("Error: disk is full" in replay(cli, text, 0) for _ in range(3))


def test_lint_is_compared_by_file_and_rule(cli):
    before = ["a.ts(1,1): error TS2304: Cannot find name 'x'.", "a.ts(5,1): error TS2304: Cannot find name 'y'."]
    replay(cli, "\n".join([*before, "b.ts(2,2): error TS2339: Property 'p' does not exist."]), 2)
    after = ["b.ts(9,2): error TS2339: Property 'q' does not exist.", "a.ts(8,1): error TS2304: Cannot find name 'y'."]
    assert ": 1 fixed, 1 changed, 1 unchanged. Fixed: a.ts TS2304\n" in replay(cli, "\n".join(after), 2)
    assert ": 1 new, 2 not reached\n" in replay(cli, "c.ts(1,1): error TS1005: ';' expected.", 2)


def test_short_output_stays_whole_and_has_a_note_only_when_it_failed(cli):
    failures = [replay(cli, "one\nError: no licence\ntwo\n", 1) for _ in range(3)]
    assert all(summary.startswith("one\nError: no licence\ntwo\n[boundrun] ") for summary in failures)
    assert "1 unchanged" in failures[1] and "same failure for 3 runs" in failures[2]
    assert replay(cli, "fine\n", 0).count("[boundrun]") == 1


def test_a_loop_of_unrecognised_output_gets_shorter(cli):
    text = "".join(f"copied block {n}\n" for n in range(300)).replace("block 90\n", "block 90\nError: disk is full\n")
    first, _, third = (replay(cli, text, 1) for _ in range(3))
    assert "Error: disk is full" in third and len(third) < len(first) / 4


def test_a_short_passing_run_does_not_ask_git(cli, scratch):
    Path(".git").mkdir()
    spy = scratch.tmp / "git"
    spy.write_text(f"#!/bin/sh\necho asked >> {scratch.tmp}/calls\n")
    spy.chmod(0o755)
    path = {"PATH": f"{scratch.tmp}:{os.environ['PATH']}"}
    for status in (1, 0, 0):
        Path("status").write_text(str(status))
        cli(*sh("exit $(cat status)"), env=path)
    assert (scratch.tmp / "calls").read_text() == "asked\n"


@pytest.mark.parametrize("damage", ["record", "log", "pruned", "off", "folder"])
def test_no_comparison(cli, scratch, damage):
    argv = sh("echo 'Error: no'; exit 1")
    as_json("--json", *argv)
    last = as_json("--json", *argv)
    if damage == "record":
        (scratch.state / "runs" / f"{last['id']}.json").write_text("{")
    elif damage == "log":
        os.unlink(last["log"])
    elif damage == "pruned":
        cli("prune", "--all")
        assert list((scratch.state / "runs").iterdir()) == []
    env = {"BOUNDRUN_COMPARE": "off"} if damage == "off" else {}
    done = cli(*argv, env=env, cwd=scratch.home if damage == "folder" else scratch.work)
    assert done.returncode == 1 and done.stdout.count("[boundrun]") == 1


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}', '{"format": 99}'])
def test_a_damaged_list_of_failures_is_made_again_from_the_log(cli, scratch, content):
    argv = sh("echo 'Error: no'; exit 1")
    last = as_json("--json", *argv)
    (scratch.state / "runs" / f"{last['id']}.failures").write_text(content)
    assert f"since {last['id']}: 1 unchanged" in cli(*argv).stdout


def test_diff_needs_two_runs_and_takes_any_two(cli):
    Path("a.log").write_text("a.ts(1,1): error TS2304: Cannot find name 'x'.\n")
    Path("b.log").write_text("b.ts(1,1): error TS2304: Cannot find name 'x'.\n")
    cli("summarize", "a.log", "--exit", "2", "--name", "a")
    assert "no earlier run" in cli("diff").stderr
    cli("summarize", "b.log", "--exit", "2", "--name", "b")
    found = json.loads(cli("diff", "a", "b", "--json").stdout)
    assert [one["file"] for one in found["fixed"] + found["new"]] == ["a.ts", "b.ts"]


def test_an_earlier_crash_does_not_fix_a_later_one(cli):
    def run(source):
        Path("app.py").write_text(source)
        return cli("--", sys.executable, "app.py").stdout

    run("total = 1\nprint(total / 0)\n")
    assert "1 new, 1 not reached" in run("total = undefined\nprint(total / 0)\n")
    assert "1 fixed" in run("print('row\\n' * 900)\n")


def test_tests_that_reach_their_totals_fix_the_crash_that_stopped_them(cli):
    start = "TAP version 13\n# parse\nok 1 equal\n"
    crash = "/app/lib/parse.js:32\n    text.replace()\n    ^\n\nTypeError: text.replace is not a function\n"
    replay(cli, start + crash + "    at parse (/app/lib/parse.js:32:16)\n\nNode.js v20.20.2\n", 1)
    summary = replay(cli, start + "not ok 2 merges\n\n1..2\n# tests 2\n# pass  1\n# fail  1\n", 1)
    assert "1 fixed, 1 new" in summary
