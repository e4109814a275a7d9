"""The net saving, and where summaries fell short."""

import subprocess
from pathlib import Path

import pytest

from boundrun.audit.estimate import Estimator
from boundrun.base.settings import Settings
from boundrun.hosts.conversation import ToolResult
from support import TOKEN, as_json, sh

FLOOD = "seq 100000; echo 'Error: it broke'"
TESTS = (Path(__file__).parents[1] / "samples/pytest/fail/output.log").read_text()


@pytest.mark.parametrize(
    ("env", "status", "baseline"),
    [
        ({"CLAUDE_CODE_SESSION_ID": "c"}, 1, 10_000),
        ({"CLAUDE_CODE_SESSION_ID": "c"}, 0, 2_000),
        ({"CODEX_THREAD_ID": "c"}, 1, 40_000),
        ({}, 1, 10_000),
    ],
)
def test_the_baseline_is_what_the_host_would_have_delivered(cli, env, status, baseline):
    printed = len(cli(*sh(f"{FLOOD}; exit {status}"), env=env).stdout.encode())
    totals = as_json("stats", "--json")["totals"]
    assert (totals["bytes_in"], totals["baseline_bytes"]) == (588_911, baseline)
    assert totals["net_bytes"] == baseline - printed


def test_a_short_run_is_a_loss_of_its_closing_line(cli):
    printed = cli("echo", "hello", TOKEN).stdout
    found = as_json("stats", "--json")
    assert found["totals"]["net_bytes"] == -len(printed.splitlines(keepends=True)[-1])
    assert [row["command"] for row in found["by_command"]] == ["echo hello"]


def test_show_is_subtracted_and_totals_outlive_the_logs(cli):
    run = as_json("--json", *sh(f"{FLOOD}; exit 1"))
    before = as_json("stats", "--json")["totals"]["net_bytes"]
    shown = cli("show", "--lines", "1:9000").stdout
    cli("prune", "--all")
    found = as_json("stats", "--json", "--days", "2")
    assert found["totals"]["net_bytes"] == before - len(shown) < 0
    assert found["fell_short"] == [{"id": run["id"], "command": "seq", "why": "followed by show"}]
    assert f"Net saving: {before - len(shown):,} bytes" in cli("stats").stdout


def test_a_rerun_counts_as_a_shortfall_only_if_nothing_changed(scratch):
    subprocess.run(["git", "init", "-q"], check=True)
    argv = ("--json", *sh(f"{FLOOD}; exit 1"))
    first, _ = as_json(*argv), as_json(*argv)
    Path("edit.txt").write_text("x")
    as_json(*argv)
    with next((scratch.state / "ledger").iterdir()).open("a") as ledger:
        ledger.write("1\trun\ttorn")
    found = as_json("stats", "--json")
    assert [(one["id"], one["why"]) for one in found["fell_short"]] == [(first["id"], "run again with nothing changed")]
    assert found["totals"]["runs"] == 3


def test_the_estimate_follows_automatic_modes_rules():
    def estimate(command, **facts):
        return Estimator(Settings())(ToolResult(0, "Bash", "shell", command, len(TESTS), failed=True, **facts), TESTS)

    assert 500 < estimate("pytest") < len(TESTS) / 2
    assert estimate("cat test.log") == estimate("boundrun show") == len(TESTS)
    assert estimate("pytest", is_summary=True) is None
