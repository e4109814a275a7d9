"""A debugging loop with each test runner: fail three tests, narrow, fix, skip one, widen.

The outputs are played back from tests/samples/loops. With RECORD=1 the real tools run, and are recorded there first:
replace any path of your machine that they print.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path
from subprocess import PIPE, STDOUT

import pytest
from runners import RUNNERS, filled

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


def recording(name, commands):
    """Each run's command, output and status."""
    path = RECORDINGS / f"{name}.txt"
    if RECORD:
        text = ""
        for command in commands():
            done = subprocess.run(shlex.split(command), env=RECORD, stdout=PIPE, stderr=STDOUT, text=True)
            text += f"$ {command}\n{done.stdout.replace(os.getcwd(), '/home/dev/shop')}$? {done.returncode}\n"
        path.write_text(text)
    return re.findall(r"(?ms)^\$ (.*?)\n(.*?)\$\? (\d+)\n", path.read_text())


@pytest.fixture
def play(scratch, monkeypatch):
    monkeypatch.setenv("PATH", f"{scratch.tmp}:{os.environ['PATH']}")

    def play(command, recorded):
        assert command == recorded[0]
        (scratch.tmp / "output").write_text(recorded[1].replace("/home/dev/shop", os.getcwd()))
        player = scratch.tmp / command.split()[0]
        player.write_text(f"#!/bin/sh\ncat {scratch.tmp}/output\nexit {recorded[2]}\n")
        player.chmod(0o755)
        return counts(boundrun.run(shlex.split(command)))

    return play


@pytest.mark.parametrize("name", RUNNERS)
def test_only_what_was_fixed_is_called_fixed(name, play):
    runs = recording(name, lambda: edits(RUNNERS[name]))
    expected = [step[2] for step in STEPS]
    if name == "tape":  # it cannot run less than a file
        expected[3:5] = (0, 0, 2), (1, 0, 1)
    assert [play(*pair) for pair in zip(edits(RUNNERS[name]), runs, strict=True)] == expected


@pytest.mark.parametrize("name", RUNNERS)
def test_a_file_that_does_not_load_fixes_nothing(name, play):
    runner = RUNNERS[name]

    def commands():
        next(edits(runner))
        yield runner.one_file
        path = Path(filled(runner.path, "cart"))
        path.write_text(path.read_text() + "(((\n")
        yield from (runner.wide, runner.one_file)

    runs = recording(f"{name}-broken", commands)
    first, *later = (play(*pair) for pair in zip(commands(), runs, strict=True))
    assert first == (0, 2, 0) and [fixed for fixed, _, _ in later] == [0, 0]


def counts(result):
    note = "".join(re.findall(r"(?m)^\[boundrun\] (?:since|same failure) .*", result.summary))
    print(result.argv, note)  # shown if the test fails
    if "since" not in note or "same failure" in note:
        failures = sum(one["count"] for one in result.causes if one["severity"] == "error" and one["name"])
        return (0, 0, failures) if note else (0, failures, 0)
    return tuple(int("".join(re.findall(rf"(\d+) {fate}", note)) or 0) for fate in ("fixed", "new", "unchanged"))
