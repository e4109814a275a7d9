"""Each subcommand once, as a user on Windows would call it."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from audit.transcripts import ClaudeCode

from boundrun.cli import SUBCOMMANDS
from support import BOUNDRUN, DEADLINE_S, as_json

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
CART = "class Cart:\n    def total(self):\n        return 1\n"


@pytest.fixture
def talk(scratch):
    Path("cart.py").write_text(CART)
    talk = ClaudeCode("c1", str(scratch.work), time.time() - 600).prompt("Fix the total.").call(input=900)
    talk.tool("Edit", "Updated.", file_path=str(scratch.work / "cart.py"))
    talk.rows[-1]["toolUseResult"] = {"structuredPatch": [{"newStart": 3, "lines": ["-old", "+new"]}]}
    return talk.call(input=950).write(scratch.home / ".claude")


def hook(cli, talk, event, **fields):
    payload = {"hook_event_name": event, "session_id": "c1", "transcript_path": str(talk), "cwd": str(Path.cwd())}
    return cli("hook", "claude-code", input=json.dumps(payload | fields)).stdout


def test_every_subcommand_loads_and_prints_utf_8_with_plain_line_ends(cli):
    script = cli("completion", "bash", text=False).stdout  # made from the parsers of all the others
    assert all(name.encode() in script for name in SUBCOMMANDS if name != "hook")
    wrong = cli("list", "--größe-漢", text=False).stderr
    assert "--größe-漢".encode() in wrong
    assert b"\r" not in script + wrong + cli("list", "--help", text=False).stdout


def test_nul_is_not_taken_for_a_terminal(cli):
    assert cli("hook").stdout == ""


def test_a_failure_is_followed_until_it_is_fixed(cli):
    test = Path("tests", "unit", "test_cart.py")
    test.parent.mkdir(parents=True)
    test.write_text("def test_total():\n    assert 1 == 2\n\n\ndef test_tax():\n    pass\n")
    (cause,) = as_json("--json", "--", *PYTEST)["causes"]
    assert (cause["file"], cause["line"], cause["handler"]) == ("tests\\unit\\test_cart.py", 2, "pytest")
    assert "assert 1 == 2" in cli("show", "--cause", 1).stdout
    assert "pytest" in cli("handlers", "explain").stdout
    test.write_text(test.read_text().replace("1 == 2", "22 == 22"))
    assert "fixed" in cli("--", *PYTEST, "tests\\unit").stdout
    assert "test_total" in cli("diff").stdout
    assert as_json("stats", "--json")["totals"]["runs"] == 2


def test_summarize_reads_what_powershell_wrote_and_takes_its_status(cli):
    Path("build.log").write_text("Größe\n" * 900 + "app.cs(12,5): error CS1002: ; expected\n", encoding="utf-16")
    done = cli("summarize", "build.log", "--exit", 0xC0000005, "--json")
    (cause,) = json.loads(done.stdout)["causes"]
    assert (done.returncode, cause["file"], cause["line"]) == (0xC0000005, "app.cs", 12)
    assert cli("show", "--head", 1).stdout.splitlines()[0].endswith("Größe")


def test_the_brief_and_the_status_line_follow_a_transcript(cli, talk):
    assert "Edited: cart.py (Cart.total 3)" in cli("brief", env={"CLAUDE_CODE_SESSION_ID": "c1"}).stdout
    assert "Fix the total." in hook(cli, talk, "SessionStart", source="compact")
    assert "quality" in cli("statusline", input=json.dumps({"session_id": "c1", "transcript_path": str(talk)})).stdout


def test_a_file_is_read_by_symbol_and_not_twice(cli, talk, monkeypatch):
    monkeypatch.setenv("BOUNDRUN_REPLACE_REREADS", "on")
    assert "return 1" in cli("read", ".\\cart.py", "--symbol", "Cart.total").stdout
    file = {"filePath": str(Path("cart.py").absolute()), "content": CART * 9, "numLines": 27, "startLine": 1}
    read = {"tool_name": "Read", "tool_input": {"file_path": file["filePath"]}}
    read["tool_response"] = {"type": "text", "file": file | {"totalLines": 27}}
    assert ["unchanged" in hook(cli, talk, "PostToolUse", **read) for _ in range(2)] == [False, True]


def test_the_users_rules_for_files_hold_behind_boundrun(cli, talk, scratch):
    (scratch.home / ".claude" / "settings.json").write_text('{"permissions": {"deny": ["Read(./cart.py)"]}}')
    call = {"tool_name": "Bash", "tool_input": {"command": "boundrun.exe read cart.py"}}
    assert '"deny"' in hook(cli, talk, "PreToolUse", **call)


def test_the_audit_and_its_report_name_no_home_folder(cli, talk, scratch):
    rule = scratch.home / ".claude" / "rules" / "web.md"
    rule.parent.mkdir()
    rule.write_text("---\npaths: web/**\n---\n" + "Only for the web. " * 100)
    (rule.parents[1] / "CLAUDE.md").write_text("Be brief. " * 9000)
    files = as_json("audit", "--setup", "--json")["setup"]["files"]
    assert [Path(file["path"]).name for file in files if file["tokens"]] == ["CLAUDE.md"]
    assert cli("report").returncode == 0
    page = Path("boundrun-report.html").read_text(encoding="utf-8")
    assert "CLAUDE.md" in page
    assert str(scratch.home) not in page and scratch.home.as_posix() not in page


def test_a_projects_log_folder_must_lie_inside_it_in_any_spelling(cli, scratch):
    for folder, is_taken in ((scratch.home, False), ("..\\home", False), (".GIT\\x", False), ("logs\\here", True)):
        Path(".boundrun.toml").write_text(f"log_dir = '{folder}'")
        log = Path(as_json("--json", "cmd", "/c", "echo hi")["log"])
        assert (scratch.state not in log.parents) == is_taken


def test_output_into_a_file_is_not_counted_as_a_saving():
    with open("out.txt", "wb") as file:
        argv = [*BOUNDRUN, sys.executable, "-c", "print('line\\n' * 9000)"]
        subprocess.run(argv, stdin=subprocess.DEVNULL, stdout=file, timeout=DEADLINE_S, check=True)
    assert as_json("stats", "--json")["totals"]["net_tokens"] == 0
