"""Launchers such as npm.cmd: they are found, and their arguments arrive intact or the run is refused."""

import json
import os
import sys
from pathlib import Path

import pytest

import boundrun

# As npm's and Gradle's launchers do.
HANDS_ON = (
    '@echo off\nrem usage: demo %1\nsetlocal\nset "HERE=%~dp0"\n"{python}" "%HERE%words.py" %*\nexit /b %errorlevel%\n'
)
SECOND = "a&mkdir second"


@pytest.fixture(autouse=True)
def folder(scratch, monkeypatch):
    folder = scratch.home / "Program Files (x86)"
    folder.mkdir()
    (folder / "words.py").write_text("import json, sys; print(json.dumps(sys.argv[1:])); sys.exit(9)")
    (folder / "demo.cmd").write_text(HANDS_ON.format(python=sys.executable))
    (folder / "demo").write_text("#!/bin/sh\n")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def arrived(*argv):
    result = boundrun.run(argv)
    assert result.exit == 9, result.summary
    return json.loads(Path(result.log).read_text())


def refusal(*argv):
    result = boundrun.run(argv)
    assert result.exit == 126, result.summary
    assert os.listdir() == []
    return result.summary


def test_arguments_arrive_intact():
    words = ["test", "", "a b", SECOND, "a|b", "<in", ">out", "^up", "!not!", "(x)", "k=v,w;z", "end\\", "é漢", "'q'"]
    assert arrived("demo", *words) == words
    assert os.listdir() == []


def test_from_the_command_line_too(cli):
    done = cli("--", "demo", SECOND)
    assert (done.returncode, done.stdout.splitlines()[0]) == (9, json.dumps([SECOND]))
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["DEMO", "demo.cmd", "demo.CMD.", "demo.cmd ", "../home/Program Files (x86)/demo"])
def test_every_spelling_of_the_name_is_known_for_a_batch_file(name):
    assert arrived(name, SECOND) == [SECOND]


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ([f'"&{SECOND}'], "double quote or line break in argument 1"),
        (["a", "b\nmkdir second"], "double quote or line break in argument 2"),
        (["%PATH%"], "start of a variable"),
        (["50%"], "start of a variable"),
        (["a b\\"], "backslash at the end"),
        (["x" * 9000], "at most 8,191"),
    ],
)
def test_what_cannot_arrive_is_refused(words, why):
    assert why in refusal("demo", *words)


@pytest.mark.parametrize(
    "line", ["echo %~1", 'if "%1"=="" echo none', 'set "ALL=%*"', "call other %*", "setlocal EnableDelayedExpansion"]
)
def test_a_file_that_handles_its_arguments_itself_gets_no_second_command(folder, line):
    (folder / "own.bat").write_text(f"@echo off\n{line}\nexit /b 4\n")
    assert "could act on the & in argument 1" in refusal("own", SECOND)
    assert boundrun.run(["own", "plain"]).exit == 4


def test_the_search_follows_the_folder_then_path_and_pathext(folder, monkeypatch):
    Path("gradlew.bat").write_text("@exit /b 1\n")
    Path("gradlew.cmd").write_text("@exit /b 2\n")
    Path("demo.js").write_text("no program")
    (folder / "gradlew.bat").write_text("@exit /b 3\n")
    monkeypatch.setenv("PATHEXT", ".JS;.EXE;.BAT;.CMD")
    assert (boundrun.run(["gradlew"]).exit, boundrun.run(["demo"]).exit) == (1, 9)
    monkeypatch.setenv("PATHEXT", ".CMD;.BAT")
    assert boundrun.run(["gradlew"]).exit == 2
    monkeypatch.setenv("NoDefaultCurrentDirectoryInExePath", "1")
    assert (boundrun.run(["gradlew"]).exit, boundrun.run(["./gradlew"]).exit) == (3, 2)
