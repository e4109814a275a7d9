"""The brief, its checkpoints and the pointer, from written transcripts, a real store and real git."""

import difflib
import json
import os
import random
import re
import subprocess
import sys
import time

import pytest
from audit.transcripts import ClaudeCode, Codex

from boundrun.brief.commands import files_read, is_named_like_a_check, key_of
from boundrun.brief.quotes import decisions_in
from boundrun.brief.work import FileInWork
from boundrun.store import faults
from support import TOKEN, as_json, boundrun

INSIDE = {"CLAUDE_CODE_SESSION_ID": "c1"}
CART = "class Cart:\n    def add(self):\n        pass\n\n    def total(self):\n        return 1\n"
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
FAILURE = "FAILED test_cart.py::test_total - assert 1 == 2\n1 failed in 0.01s\n"


@pytest.fixture
def talk(scratch):
    (scratch.work / "cart.py").write_text(CART)
    return ClaudeCode("c1", str(scratch.work), time.time() - 600).prompt("Fix the total.").call()


def edit(talk, path, line):
    talk.tool("Edit", "Updated.", file_path=str(path))
    talk.rows[-1]["toolUseResult"] = {"structuredPatch": [{"newStart": line, "lines": ["-old", "+new"]}]}
    return talk


def fail(talk, command, output, status=1):
    return talk.tool("Bash", f"Exit code {status}\n{output}", failed=True, command=command)


def brief(scratch, talk, *options):
    talk.write(scratch.home / ".claude")
    done = boundrun("brief", *options, env=INSIDE)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("[boundrun] brief")
    return done.stdout


def hook(scratch, talk, event, env=None, **fields):
    path = scratch.home / ".claude" / talk.place
    payload = {"hook_event_name": event, "session_id": talk.id, "transcript_path": str(path), "cwd": talk.project}
    done = boundrun("hook", "claude-code", input=json.dumps(payload | fields), env=env)
    assert (done.returncode, done.stderr, faults.recent()) == (0, "", [])
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else None


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments], check=True)


def test_edited_files_come_first_with_their_symbols(scratch, talk):
    (scratch.work / "tax.py").write_text("def rate():\n    return 1\n\n\ndef other():\n    pass\n")
    edit(talk, scratch.work / "cart.py", 6).tool("Bash", "def rate():", command="sed -n '1,2p' tax.py")
    talk.tool("Edit", "No match.", failed=True, file_path=str(scratch.work / "tax.py"))
    assert "\nEdited: cart.py (Cart.total 6)\nRead: tax.py (rate 1-2)\n" in brief(scratch, talk)


def test_git_gives_the_branch_and_the_edits_that_no_tool_made(scratch, talk):
    git("init", "-qb", "rounding")
    git("add", ".")
    git("commit", "-qm", "Start")
    (scratch.work / "cart.py").write_text(CART.replace("pass", "return 2"))
    assert "\nEdited: cart.py (Cart.add 3)\nGit: branch rounding; M cart.py\n" in brief(scratch, talk)
    os.utime("cart.py", (1, 1))
    assert "Edited" not in brief(scratch, talk)


def test_a_command_is_listed_until_it_passes(scratch, talk):
    fail(talk, "pytest -q", FAILURE).tool("Bash", "", command="npm run lint")
    fail(talk, "grep -r nothing .", "").tool("Bash", "Denied.", failed=True, command="git push")
    text = brief(scratch, edit(talk, scratch.work / "cart.py", 6))
    assert re.findall(r"Failed: (.*) \(boundrun show \w+\)", text) == [
        "`pytest -q` exit 1, before the last edit: FAILED test_cart.py::test_total - assert 1 == 2"
    ]
    assert "Last passed: `npm run lint`, before the last edit\n" in text
    text = brief(scratch, talk.tool("Bash", "1 passed in 0.01s\n", command="cd . && pytest -q 2>&1 | tail -3"))
    assert "Failed" not in text and "Last passed: `cd . && pytest -q 2>&1 | tail -3`\n" in text


def test_a_failure_behind_a_pipe_counts_and_is_stored_once(scratch, talk):
    text = brief(scratch, talk.tool("Bash", FAILURE, command="pytest -q | tail"))
    assert "Failed: `pytest -q | tail` exit 0: " in text and "Last passed" not in text
    assert boundrun(*re.search(r"boundrun (show) (\w+)", text).groups(), "--raw").stdout == FAILURE
    assert brief(scratch, talk) == text
    assert len(as_json("list", "--json")) == 1


def test_with_no_transcript_the_store_is_enough(scratch):
    assert boundrun("brief").stdout == "[boundrun] brief: no work is on record.\n"
    (scratch.work / "test_cart.py").write_text("def test_total():\n    assert 1 == 2\n")
    run = as_json("--json", "--", *PYTEST)
    text = boundrun("brief").stdout
    assert f"test_cart.py::test_total: test_cart.py:2: assert 1 == 2 (boundrun show {run['id']})\n" in text
    assert "Failed" not in boundrun("brief", env=INSIDE).stdout


def test_a_run_from_a_terminal_counts_and_another_conversations_does_not(scratch, talk):
    boundrun("sh", "-c", "echo 'error: mine'; exit 1")
    boundrun("sh", "-c", "echo 'error: theirs'; exit 2", env={"CLAUDE_CODE_SESSION_ID": "c2"})
    assert re.findall(r"exit \d: (error: \w+)", brief(scratch, talk)) == ["error: mine"]


def test_with_no_hook_and_no_run_the_projects_latest_transcript_is_found(scratch, talk):
    folder = scratch.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", talk.project)
    folder.mkdir(parents=True)
    os.utime(talk.write(scratch.tmp).rename(folder / "c1.jsonl"), (time.time() - 60,) * 2)
    Codex(project=str(scratch.tmp)).prompt("Another project.").write(scratch.home / ".codex")
    assert "Fix the total." in boundrun("brief").stdout
    Codex(project=talk.project).prompt("Now the tax.").write(scratch.home / ".codex")
    assert "Now the tax." in boundrun("brief").stdout


def test_the_users_words_are_quoted_masked_and_harmless(scratch, talk):
    talk.prompt(f"It is slow. Don't touch the schema. Log in with {TOKEN}\x1b[2J").prompt("Now the tax.")
    talk.prompt("<command-name>/compact</command-name>").compact()
    items = [{"content": "Round", "status": "completed"}, {"content": "Add tax", "status": "in_progress"}]
    talk.tool("TodoWrite", "Done.", todos=items).tool("mcp__wiki__search", "x" * 40_000)
    text = brief(scratch, fail(talk, f"curl -H 'x: {TOKEN}' localhost", f"curl: (22) refused {TOKEN}", 22))
    assert re.findall('User asked: "(.*)"', text)[::2] == ["Now the tax.", "Fix the total."]
    assert 'User decided: "Don\'t touch the schema."\nTo do: "Add tax"\n' in text
    assert "Large results seen: `mcp__wiki__search` 10,000 tokens\n" in text
    assert TOKEN[:10] not in text and "\x1b" not in text and "/compact" not in text
    hook(scratch, talk, "PreCompact")
    assert not any(TOKEN[:10] in path.read_text() for path in (scratch.state / "checkpoints").iterdir())


@pytest.mark.parametrize("tokens", [100, 170, 500, 1200])
def test_the_bound_is_hard_and_the_newest_of_each_kind_comes_first(scratch, talk, tokens):
    for number in range(60):
        (path := scratch.work / f"modulé_{number}.py").write_text(CART)
        fail(edit(talk, path, 3).prompt(f"Request {number} " + "ü" * 900), f"make t{number}", f"error: {'é' * 400}")
    text = brief(scratch, talk, "--budget", tokens)
    assert tokens * 2 < len(text.encode()) <= tokens * 4
    assert "modulé_59.py" in text and "`make t59` exit 1" in text and "boundrun show" in text and " more]" in text
    assert tokens < 170 or "Request 59" in text


def test_the_checkpoint_stands_in_for_a_transcript_that_is_gone(scratch, talk):
    text = brief(scratch, fail(edit(talk, scratch.work / "cart.py", 6), "pytest -q", FAILURE))
    assert hook(scratch, talk, "PreCompact") is None
    (scratch.home / ".claude" / talk.place).unlink()
    assert hook(scratch, talk, "SessionStart", source="compact") == text == boundrun("brief").stdout
    boundrun("prune", "--all")
    assert not list((scratch.state / "checkpoints").iterdir())


def test_after_a_crash_a_new_conversation_is_pointed_to_the_work(scratch, talk):
    assert hook(scratch, talk, "SessionStart", source="startup") is None
    path = fail(talk, "pytest -q", FAILURE).write(scratch.home / ".claude")
    idle, new = ClaudeCode("c2", talk.project), ClaudeCode("c3", talk.project)
    hook(scratch, idle, "SessionStart", source="startup")
    line = hook(scratch, new, "SessionStart", source="clear")
    assert re.fullmatch(r"\[boundrun\] Unfinished .* \(1 failed command\): boundrun brief --conversation c1", line)
    assert "test_total" in boundrun("brief", "--conversation", "c1").stdout
    assert hook(scratch, new, "SessionStart", source="resume") is None
    assert hook(scratch, new, "SessionStart", {"BOUNDRUN_BRIEF_POINTER": "false"}, source="clear") is None
    assert hook(scratch, ClaudeCode("c4", str(scratch.tmp)), "SessionStart", source="startup") is None
    os.utime(path, (time.time() - 4 * 86400,) * 2)
    assert hook(scratch, new, "SessionStart", source="startup") is None


@pytest.mark.parametrize("env", [{"BOUNDRUN_BRIEF": "false"}, {"BOUNDRUN": "off"}, {"BOUNDRUN_AUTOMATIC": "no"}])
def test_switched_off_it_delivers_and_keeps_nothing(scratch, talk, env):
    talk.write(scratch.home / ".claude")
    assert hook(scratch, talk, "PreCompact", env) is None
    assert hook(scratch, talk, "SessionStart", env, source="compact") is None
    assert not (scratch.state / "checkpoints").exists()


def test_damage_and_an_unwritable_store_cost_no_brief(scratch, talk):
    fail(talk.raw("{torn"), "pytest -q", FAILURE).write(scratch.home / ".claude")
    hook(scratch, talk, "SessionEnd")
    for path in (scratch.state / "checkpoints").iterdir():
        path.write_text('1 00000000\n{"work": 3}')
    assert "test_total" in hook(scratch, talk, "SessionStart", source="compact")
    nowhere = {"BOUNDRUN_HOME": "/dev/null/state", "TMPDIR": "/dev/null/tmp"}
    text = hook(scratch, talk, "SessionStart", nowhere, source="compact")
    assert "test_total" in text and "boundrun show" not in text


@pytest.mark.parametrize("option", ["--conversation", "--transcript"])
def test_an_unknown_subject_is_an_error(option):
    done = boundrun("brief", option, "nothing")
    assert done.returncode == 2 and "nothing" in done.stderr


@pytest.mark.parametrize("seed", range(20))
def test_edited_lines_follow_later_edits(seed):
    rng, file = random.Random(seed), FileInWork()
    lines = [f"old {number}" for number in range(60)]
    for step in range(6):
        at = rng.randrange(len(lines))
        new = [*lines[:at], *(f"new {step} {n}" for n in range(rng.randrange(4))), *lines[at + rng.randrange(3) :]]
        file.take_diff("\n".join(difflib.unified_diff(lines, new, n=rng.choice([0, 3]), lineterm="")))
        lines = new
    noted = {number for first, last in file.edits for number in range(first, last + 1)}
    written = {number for number, line in enumerate(lines, 1) if line.startswith("new")}
    assert written <= noted and len(noted - written) <= 6


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("cat a.py b.py", [("/p/a.py", None), ("/p/b.py", None)]),
        ("cd src && nl -ba a.py | sed -n '10,40p'", [("/p/src/a.py", (10, 40))]),
        ("head -n 30 a.py 2>&1", [("/p/a.py", (1, 30))]),
        ("boundrun read a.py --lines 3:9", [("/p/a.py", (3, 9))]),
        ("boundrun read --lines 3:9 --budget 500 a.py", [("/p/a.py", (3, 9))]),
        ("cat a.py | wc -l; sed -i s/a/b/ a.py", []),
        ("cat a.py > b.py", []),
    ],
)
def test_reads_through_the_shell(script, expected):
    assert files_read(script, "/p") == expected


@pytest.mark.parametrize(
    "arguments", ["cart.py --symbol Cart.total", "--symbol total cart.py", "--symbol=total cart.py"]
)
def test_a_symbol_that_was_read_is_not_the_whole_file(scratch, talk, arguments):
    answer = boundrun("read", *arguments.split()).stdout
    talk.tool("Bash", answer, command=f"boundrun read {arguments}")
    assert "Read: cart.py (Cart.total 5-6)\n" in brief(scratch, talk)


def test_the_end_of_a_cut_report_is_not_one_more_failure(scratch, talk):
    fail(talk, "pytest -q 2>&1 | tail -3", "test_cart.py:5: AssertionError\n" + FAILURE)
    assert "test_total - assert 1 == 2 (boundrun show " in brief(scratch, talk)


def test_which_commands_are_the_same_and_which_are_checks():
    assert len({key_of(one, "/p") for one in ("pytest -q", "X=1 boundrun -- pytest -q", "pytest -q 2>&1 | tail")}) == 1
    assert key_of("cd a && make", "/p") == key_of("make", "/p/a") != key_of("make", "/p")
    assert all(map(is_named_like_a_check, ["python3 run_tests.py", "./check.sh", "cd a && npm run build"]))
    assert not any(map(is_named_like_a_check, ["mkdir tests", "test -f a", "git checkout main", "rm -r build"]))


def test_decisions_are_rules_and_choices_in_prose():
    prompt = "The total is off.\r\n- Use Decimal, e.g. for tax. Must it be fast?\n```\nnever = 1\n```\nWe agreed on v2."
    assert decisions_in(prompt) == ["Use Decimal, e.g. for tax.", "We agreed on v2."]
