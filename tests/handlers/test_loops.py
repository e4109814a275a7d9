"""A debugging loop with each test runner: fail three tests, narrow, fix, skip one, widen.

The outputs are played back from tests/samples/loops. With RECORD=1 the real tools run, and are recorded there first:
replace any path of your machine that they print.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from runners import RUNNERS

import boundrun

RECORDINGS = Path(__file__).parents[1] / "samples/loops"
RECORD = dict(os.environ) if os.environ.get("RECORD") else None  # the tools need the variables that tests lose
# The edit before each run, its command, and the failures that are then fixed, new and unchanged.
STEPS = [
    ({}, "wide", (0, 3, 0)),
    ({}, "verbose", (0, 0, 3)),
    ({}, "one_file", (0, 0, 2)),
    ({}, "one_test", (0, 0, 1)),
    ({"cart.ships": "pass"}, "one_test", (1, 0, 0)),
    ({"cart.rounds": "skip"}, "one_file", (0, 0, 0)),
    ({"cart.counts": "pass"}, "wide", (0, 0, 1)),
    ({}, "verbose", (0, 0, 1)),
    ({"cart.rounds": "pass"}, "one_file", (1, 0, 0)),
    ({"tax.rounds": "pass"}, "wide", (1, 0, 0)),
]


def edits(runner):
    """Makes each step's edit, and gives its command."""
    states = {
        "cart": {"adds": "pass", "rounds": "fail", "ships": "fail", "waits": "skip"},
        "tax": {"exempts": "pass", "rounds": "fail"},
    }
    for edit, command, _ in STEPS:
        for test, state in edit.items():
            states[test.split(".")[0]][test.split(".")[1]] = state
        for name, text in runner.files(states).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        yield getattr(runner, command)


def record(name):
    text = ""
    for command in edits(RUNNERS[name]):
        done = subprocess.run(
            shlex.split(command), env=RECORD, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        text += f"$ {command}\n{done.stdout.replace(os.getcwd(), '/home/dev/shop')}$? {done.returncode}\n"
    (RECORDINGS / f"{name}.txt").write_text(text)


@pytest.mark.parametrize("name", RUNNERS)
def test_only_what_was_fixed_is_called_fixed(name, scratch, monkeypatch):
    if RECORD:
        record(name)
    runs = re.findall(r"(?ms)^\$ (.*?)\n(.*?)\$\? (\d+)\n", (RECORDINGS / f"{name}.txt").read_text())
    monkeypatch.setenv("PATH", f"{scratch.tmp}:{os.environ['PATH']}")
    said = []
    for command, (recorded, output, status) in zip(edits(RUNNERS[name]), runs, strict=True):
        assert command == recorded
        (scratch.tmp / "output").write_text(output.replace("/home/dev/shop", os.getcwd()))
        player = scratch.tmp / command.split()[0]
        player.write_text(f"#!/bin/sh\ncat {scratch.tmp}/output\nexit {status}\n")
        player.chmod(0o755)
        result = boundrun.run(shlex.split(command))
        said.append(counts(result))
    expected = [step[2] for step in STEPS]
    if name == "tape":  # it cannot run less than a file
        expected[3:5] = (0, 0, 2), (1, 0, 1)
    assert said == expected


def counts(result):
    note = "".join(re.findall(r"(?m)^\[boundrun\] (?:since|same failure) .*", result.summary))
    print(result.argv, note)  # shown if the test fails
    if "since" not in note or "same failure" in note:
        failures = sum(one["count"] for one in result.causes if one["severity"] == "error" and one["name"])
        return (0, 0, failures) if note else (0, failures, 0)
    return tuple(int("".join(re.findall(rf"(\d+) {fate}", note)) or 0) for fate in ("fixed", "new", "unchanged"))
