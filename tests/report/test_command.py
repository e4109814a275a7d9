import os
import re
from pathlib import Path

import pytest

from boundrun.report.conversations import MOST_CHARTS, MOST_ROWS
from boundrun.report.recent import MOST_RUNS
from support import TOKEN, as_json, wait_for

REPORT = Path("boundrun-report.html")
STEPS = [("Bash", {"command": "make"}, "out\n" * 500)] * 3


def test_with_nothing_to_report_it_says_where_it_looked(cli):
    done = cli("report")
    assert (done.returncode, done.stdout) == (0, f"{REPORT.resolve()}\n")
    page = REPORT.read_text()
    assert "No runs are stored" in page
    assert "~/.claude/projects" in page


def test_the_file_is_private_even_over_a_public_one(cli):
    Path("old.html").write_text("old")
    os.chmod("old.html", 0o666)
    assert cli("report", "-o", "old.html", umask=0).returncode == 0
    assert os.stat("old.html").st_mode & 0o777 == 0o600
    assert os.listdir() == ["old.html"]
    assert Path("old.html").read_text().startswith("<!doctype html>")


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda name: os.symlink("elsewhere", name)])
def test_only_a_plain_file_is_replaced(cli, make):
    make("taken")
    done = cli("report", "--output", "taken")
    assert done.returncode == 2
    assert "not a plain file" in done.stderr
    assert not os.path.isfile("taken")


def test_json_names_the_file_and_the_filters_apply(transcripts):
    transcripts.add_examples()
    told = as_json("report", "--json", "--since", "2026-03-02")
    assert told == {"path": str(REPORT.resolve()), "bytes": REPORT.stat().st_size, "conversations": 2, "runs": 0}
    assert "rounding of cart totals" not in REPORT.read_text()


def test_open_hands_the_file_to_the_browser(cli, scratch):
    browser, seen = scratch.tmp / "browser", scratch.tmp / "seen"
    browser.write_text(f'#!/bin/sh\necho "$1" > {seen}\n')
    browser.chmod(0o700)
    cli("report", "--open", "-o", "a b.html", env={"BROWSER": str(browser)})
    assert wait_for(lambda: seen.exists() and seen.read_text()) == Path("a b.html").resolve().as_uri() + "\n"


def test_many_conversations_and_runs_are_bounded_and_counted(cli, transcripts):
    for number in range(MOST_CHARTS + MOST_ROWS + 7):
        transcripts.add(f"c{number}", "go", STEPS)
    for number in range(MOST_RUNS + 1):
        cli("--", "echo", f"number-{number}.")
    cli("report")
    page = REPORT.read_text()
    assert page.count('class="card conversation"') == MOST_CHARTS
    assert re.search(r"Left out: 7 cheaper conversations", page)
    assert "number-1." in page
    assert "number-0." not in page
    assert f"Runs before the latest {MOST_RUNS} are left out" in page


def test_a_lost_log_and_a_damaged_transcript_are_named(cli, scratch, transcripts):
    transcripts.add("torn", "go", STEPS)
    with next(scratch.home.rglob("torn.jsonl")).open("a") as file:
        file.write('{"type": "assis')
    os.remove(as_json("--json", "--", "echo", "hello")["log"])
    assert cli("report").returncode == 0
    assert "is gone" in REPORT.read_text()
    assert "torn last line" in REPORT.read_text()


def test_the_home_folder_tokens_and_stray_bytes_stay_out(cli, scratch):
    cli("--", "echo", f"{scratch.home}/notes", os.fsdecode(b"\xff"), "x" * 120, TOKEN, text=False)
    assert cli("report").returncode == 0
    page = REPORT.read_text()
    assert "~/notes" in page
    assert str(scratch.home) not in page
    assert TOKEN[:6] not in page


def test_the_set_up_the_replay_and_the_split_are_shown(cli, scratch, transcripts, monkeypatch):
    (shop := scratch.home / "shop").mkdir()
    monkeypatch.chdir(shop)
    transcripts.add_examples()
    advice = "Run the tests before every commit and keep each of the commits small enough to review.\n"
    Path("CLAUDE.md").write_text(advice)
    (scratch.home / ".claude" / "CLAUDE.md").write_text(advice)
    skill = scratch.home / ".claude" / "skills" / "deploy"
    skill.mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: deploy\ndescription: Deploy the shop\n---\n")
    memory = scratch.home / ".claude" / "projects" / re.sub(r"[\W_]", "-", str(shop)) / "memory"
    memory.mkdir(parents=True)
    (memory / "MEMORY.md").write_text("".join(f"- note {number}\n" for number in range(205)))
    (memory / "orphan.md").write_text("Nothing links here.\n")
    cli("audit", "--setup")
    Path("CLAUDE.md").write_text(advice + "Be brief.\n")
    cli("report", "--replay", "90K", "--split", "2026-03-02")
    page = REPORT.read_text()
    expected = ["never used", "Duplicated text", "5 lines from line 201", "orphan.md", "Drift since"]
    assert re.sub(r"[\W_]", "-", str(scratch.home)) not in page
    assert [text for text in [*expected, "compact at 90,000", "1 before", "2 after"] if text not in page] == []


def test_savings_are_those_of_stats_even_when_negative(cli):
    cli("--", "echo", "hello")
    net = as_json("stats", "--json")["totals"]["net_tokens"]
    cli("report")
    assert net < 0
    assert f'Net savings<span class="figure bad">−{-net}</span>' in REPORT.read_text()
