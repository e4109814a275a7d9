"""A run's options, `summarize`, `list`, help, and start-up."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import boundrun
from boundrun.cli import SUBCOMMANDS
from support import BOUNDRUN, as_json, latest_log, on_terminal, sh

KEYS = {"id", "argv", "exit", "signal", "duration_s", "log", "lines", "bytes", "summary", "causes"}
HEAVY = {"argparse", "dataclasses", "json", "pathlib", "re", "subprocess", "tomllib", "typing"}


def test_json_is_one_object():
    result = as_json("--json", *sh("echo é; kill -TERM $$"))
    assert set(result) >= KEYS
    assert [result[key] for key in ("exit", "signal", "lines", "bytes")] == [143, "SIGTERM", 1, 3]
    assert Path(result["log"]).read_bytes() == "é\n".encode()


def test_quiet_drops_the_closing_line_only_if_nothing_was_left_out(cli):
    assert cli("--quiet", "echo", "hi").stdout == "hi\n"
    assert "More: boundrun show" in cli("--quiet", "seq", 9000).stdout


def test_named_gap_is_what_show_takes(cli):
    gap = re.search(r"^\[\.\.\. ((\d+)-(\d+))", cli("seq", 3000).stdout, re.MULTILINE)
    assert cli("show", "--lines", gap[1]).stdout.split() == [str(n) for n in range(int(gap[2]), int(gap[3]) + 1)]


def test_handler_can_be_named(cli):
    for name in ("pytest", "none"):
        assert cli("--handler", name, "seq", 3000).returncode == 0
        assert as_json("list", "--json")[0]["handler"] == name


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--budgte 5", "did you mean --budget?"),
        ("--budget 99", "from 100"),
        ("--timeout=soon", "timeout must be"),
        ("--handler pytset", "did you mean pytest?"),
        ("--quiet=1", "takes no value"),
        ("--name --", "needs a value"),
    ],
)
def test_bad_option_is_125_and_runs_nothing(cli, words, said):
    done = cli(*words.split(), "touch", "ran")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (125, "", 1)
    assert said in done.stderr
    assert not Path("ran").exists()


def test_program_named_like_a_subcommand(cli):
    Path("list").write_text("#!/bin/sh\necho mine\n")
    os.chmod("list", 0o755)
    assert cli("--quiet", "--", "list", env={"PATH": os.getcwd()}).stdout == "mine\n"


@pytest.mark.parametrize("words", [[], *([name] for name in SUBCOMMANDS)], ids=str)
def test_help_has_examples(cli, words):
    done = cli(*words, "--help")
    assert done.returncode == 0
    assert "boundrun " in done.stdout.split("examples:\n")[1]


@pytest.mark.parametrize(("typed", "meant"), [("shwo", "show"), ("summarise", "summarize"), ("help", "--help")])
def test_a_mistyped_subcommand_is_named(cli, typed, meant):
    done = cli(typed)
    assert done.returncode == 127
    assert f"did you mean {meant}?" in done.stderr
    assert cli("--", typed).stderr == ""


def test_version(cli):
    assert cli("--version").stdout == f"boundrun {boundrun.__version__}\n"


@pytest.mark.parametrize("source", ["ci.log", "-"])
def test_summarize_stores_and_summarises(cli, source):
    text = "working\n" * 5000 + "fatal error: no disk\n" + "working\n" * 5000
    Path("ci.log").write_text(text)
    done = cli("summarize", source, "--exit", 2, "--budget", 100, input=text)
    assert done.returncode == 2
    assert "fatal error: no disk\n" in done.stdout
    assert len(done.stdout) <= 400
    assert latest_log().decode() == text


def test_summarize_invents_no_status(cli):
    result = as_json("summarize", "-", "--json", input="hi\n")
    assert (set(result) >= KEYS, result["exit"]) == (True, None)
    assert cli("summarize", "nosuch").stderr == "[boundrun] nosuch: No such file or directory\n"


def test_list(cli, scratch):
    assert "No runs" in cli("list").stdout
    cli("--name", "first", "true")
    cli(*sh("exit 3 # \x1b[2J"))
    cli("true", cwd=scratch.tmp)
    _, newest, oldest = cli("list").stdout.splitlines()
    assert "exit 3" in newest
    assert "\x1b" not in newest
    assert "(first) true" in oldest
    assert [len(as_json("list", "--json", *words)) for words in (["--all"], ["-n", 1])] == [3, 1]
    with on_terminal("list") as terminal:
        assert b"(first) true" in terminal.finish()


@pytest.mark.parametrize("command", [["true"], sh("echo 'error: it broke'; exit 1")], ids=["passing", "failing"])
def test_short_run_imports_no_handler_and_nothing_heavy(command):
    # With -S no start-up file of the environment imports anything first, and no third-party package is in reach.
    argv = [sys.executable, "-S", "-X", "importtime", "-c", "from boundrun.cli import main; main()", *command]
    environment = {**os.environ, "PYTHONPATH": str(Path(boundrun.__file__).parents[1])}
    done = subprocess.run(argv, env=environment, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Log: boundrun show" in done.stdout
    assert "boundrun.runner" in imported
    assert {name for name in imported if name in HEAVY or "handlers" in name or "catalogue" in name} == set()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_stdout_on_a_full_disk_is_reported():
    for words, status in ((sh("echo hi; exit 3"), 3), (["show", "--raw"], 2)):
        with open("/dev/full", "w") as full:
            done = subprocess.run([*BOUNDRUN, *words], stdout=full, stderr=subprocess.PIPE, text=True)
        assert (done.returncode, done.stderr.count("\n")) == (status, 1)
        assert "No space left" in done.stderr
