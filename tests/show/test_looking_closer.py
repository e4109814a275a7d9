"""Causes, one test, what is new, and waiting for a line."""

import re
from pathlib import Path

import pytest

from support import as_json, sh, started, until_exists, wait_for

SAMPLE = Path(__file__).parents[1] / "samples/pytest/many-alike/output.log"
AGENT = {"CLAUDE_CODE_SESSION_ID": "one"}


def test_causes_are_numbered_as_cause_takes_them(cli):
    cli("summarize", SAMPLE, "--exit", 1)
    first, second, *_ = cli("show", "--causes").stdout.splitlines()
    assert first.startswith("1. 39x error") and "tests/test_reports.py:9" in first
    assert (
        second.startswith("2. 1x error")
        and "KeyError: 'ES'" in second
        and "KeyError: 'ES'" in cli("show", "--cause", 2).stdout
    )
    assert [cause["count"] for cause in as_json("show", "--causes", "--json")["causes"]][:2] == [39, 1]


def test_a_summary_that_left_out_causes_names_the_command(cli):
    words = ["".join("ghijklmnop"[int(digit)] * 3 for digit in str(n)) for n in range(900)]
    blocks = (f"___ test_{word} ___\nE   {word.title()}Error: no\n" for word in words)
    Path("log").write_text(f"=== FAILURES ===\n{''.join(blocks)}=== 900 failed in 1s ===\n")
    command, listed = re.search(r"errors: boundrun (show \w+ --causes)", cli("summarize", "log").stdout), []
    while command:
        shown = cli(*command[1].split()).stdout
        assert len(shown) <= 24_000
        listed += shown.splitlines()[:-1]
        command = re.search(r"More: boundrun (.*)", shown)
    assert [line.partition(".")[0] for line in listed] == [str(n) for n in range(1, 901)]


def test_one_tests_whole_block(cli):
    cli("summarize", SAMPLE, "--exit", 1)
    block = cli("show", "--test", "test_net[27]").stdout
    assert "KeyError: 'ES'" in block and "priced line 0 at 27" in block and "test_net[2]" not in block
    done = cli("show", "--test", "test_none")
    assert done.returncode == 2 and "test_net" in done.stderr


@pytest.fixture
def server():
    work = "seq 9000; echo 'Error: lost it'; seq 9000; echo ready on 80"
    script = f"echo booting; {until_exists('go')}; {work}; {until_exists('end')}"
    with started("--name", "server", *sh(script)) as process:
        wait_for(lambda: as_json("list", "--json"))
        yield process


def test_waiting_for_a_line_says_by_its_status_whether_it_came(server, cli):
    def wait(pattern, *options):
        return cli("show", "server", "--follow", "--until", pattern, *options)

    assert wait("booting").returncode == 0
    assert wait("ready on", "--timeout", 0.2).returncode == 124
    Path("go").touch()
    done = wait(r"ready on \d+")
    assert done.returncode == 0 and "line 18003 matches: ready on 80" in done.stdout and len(done.stdout) < 8200
    Path("end").touch()
    assert wait("never").returncode == 1


def test_new_is_what_this_conversation_has_not_seen(server, cli):
    cli("show", "server", "--until", "booting")
    assert cli("show", "server", "--new", env=AGENT).stdout == "booting\n[boundrun] lines 1-1 are new; still running\n"
    assert "nothing new" in cli("show", "server", "--new", env=AGENT).stdout
    Path("go").touch()
    cli("show", "server", "--until", "ready")
    shown = cli("show", "server", "--new", env=AGENT).stdout
    assert "Error: lost it" in shown and "booting" not in shown and "lines 2-18003 are new" in shown
    before_error = re.findall(r"\[\.\.\. \d+-(\d+)\]\n(\d+)\n", shown.partition("Error")[0])[-1]
    assert cli("show", "server", "--lines", int(before_error[0]) + 1).stdout == before_error[1] + "\n"


def test_the_tail_of_one_endless_line_is_its_end(cli):
    Path("log").write_bytes(b"x" * (6 << 20) + b" the end")
    cli("summarize", "log")
    shown = cli("show", "--tail", 2).stdout
    assert shown.startswith("[...]x") and "x the end\n[boundrun] very long" in shown and len(shown) < 8000
