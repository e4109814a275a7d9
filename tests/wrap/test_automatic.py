"""Automatic mode, driven as the hosts drive it but without them."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from boundrun.base.shell import commands_in
from boundrun.hosts.claude_code.shell import script_in
from boundrun.store import faults
from support import needs_linux, until_exists, wait_for

SHIM = "import sys; from boundrun.hosts.entry import shim; shim(sys.argv[1], sys.argv[2], sys.argv[3:])"
TESTS = (Path(__file__).parents[1] / "samples/pytest/fail/output.log").read_text()
FLOOD = "".join(f"case {n} passed\n" if n != 6000 else "Error: ledger is off by one\n" for n in range(9000))
TABLE = "".join(f"{n}\tcustomer-{n}\t{n * 7}\n" for n in range(800))


@pytest.fixture(autouse=True)
def tools(scratch, monkeypatch):
    for name, text, status in (("tests", TESTS, 1), ("flood", FLOOD, 1), ("query", TABLE, 0)):
        Path(f"{name}.txt").write_text(text)
        (scratch.tmp / name).write_text(f"#!/bin/sh\n/bin/cat {scratch.work}/{name}.txt\nexit {status}\n")
        (scratch.tmp / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{scratch.tmp}:{os.environ['PATH']}")


def script_for(command):
    return f"true && {{ 'eval' 'a && eval b'; }} 2>&- || : && eval {shlex.quote(command)} < /dev/null && pwd -P >| cwd"


def start_claude(command, output, **env):
    env = {**os.environ, "AI_AGENT": "claude-code_2_agent", "CLAUDE_CODE_SESSION_ID": "one", **env}
    argv = [sys.executable, "-c", SHIM, "claude-code", "bash", "bash", "-c", script_for(command)]
    return subprocess.Popen(argv, env=env, stdout=output, stderr=subprocess.STDOUT)


@pytest.fixture(params=["file", "pipe"])
def claude(request):
    def claude(command, **env):
        with open("output", "ab") as file:
            file.truncate(0)
            process = start_claude(command, file if request.param == "file" else subprocess.PIPE, **env)
            piped, _ = process.communicate()
        return process.returncode, (Path("output").read_bytes() if piped is None else piped).decode()

    return claude


def hook(cli, host, payload):
    done = cli("hook", *filter(None, [host]), input=json.dumps(payload))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if done.stdout else None


@pytest.mark.parametrize(("command", "fact"), [("tests", "KeyError: 'pt'"), ("cd . && flood", "off by one")])
def test_a_tools_report_and_what_the_host_would_cut_are_summarised(claude, cli, command, fact):
    status, text = claude(command)
    assert status == 1 and fact in text and len(text) < 4000 and "[boundrun] exit 1" in text
    assert cli("show", "--raw").stdout in (TESTS, FLOOD)


@pytest.mark.parametrize(
    "command",
    [
        "printf 'short\\033[0m'; exit 7",
        "query",
        "cd . && cat tests.txt",
        "query | tail -n 500",
        "cat <<'E'\nBOUNDRUN\nE",
        "BOUNDRUN=off flood",
        "export BOUNDRUN=OFF; flood",
        "echo 'a.c:1:1: warning: unused [-Wunused]'; query",
        "yes | head -1",
    ],
)
def test_all_else_arrives_untouched(claude, command):
    plain = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert claude(command) == (plain.returncode, plain.stdout)


@pytest.mark.parametrize(
    "env",
    [
        {"BOUNDRUN": "off"},
        {"BOUNDRUN_AUTOMATIC": "no"},
        {"BOUNDRUN_SKIP": "git push, flood"},
        {"BOUNDRUN_SUMMARIZE_CUT": "off"},
        {"AI_AGENT": "claude-code_2_harness"},
    ],
)
def test_switches(claude, env):
    assert claude("flood --all", **env) == (1, FLOOD)


def test_a_boundrun_command_is_not_handled_again(claude):
    claude("flood")
    assert claude(f"{sys.executable} -m boundrun show --raw") == (0, FLOOD)


def test_a_passing_command_that_was_left_alone_is_not_stored(claude, scratch):
    claude("query")
    assert [path for path in scratch.state.rglob("*") if path.is_file()] == []


def test_the_budget_stays_under_the_hosts_cut(claude):
    Path("flood.txt").write_text(
        "".join(f"Error: {'abcdefghij'[n % 10] * (n % 70)}q{'z' * (n // 70)} broke\n" for n in range(900))
    )
    assert len(claude("flood", BOUNDRUN_BUDGET="50000")[1]) <= 9000


def test_conversations_do_not_mix(claude, cli):
    claude("tests")
    assert "since" not in claude("tests", CLAUDE_CODE_SESSION_ID="two")[1]
    claude("flood", CLAUDE_CODE_SESSION_ID="two")
    assert cli("show", "--raw", env={"CLAUDE_CODE_SESSION_ID": "one"}).stdout == TESTS
    assert "3 unchanged" in claude("tests")[1]


def test_a_store_that_cannot_be_written_leaves_a_report_whole(claude, scratch):
    blocked = {"BOUNDRUN_HOME": str(scratch.work / "tests.txt/x"), "TMPDIR": str(scratch.work / "tests.txt")}
    assert claude("tests", **blocked) == (1, TESTS)
    assert "off by one" in (text := claude("flood", **blocked)[1]) and "boundrun show" not in text


def test_a_background_call_is_not_wrapped(claude, cli):
    call = {"hook_event_name": "PreToolUse", "session_id": "one", "tool_name": "Bash"}
    assert hook(cli, "claude-code", {**call, "tool_input": {"command": "flood", "run_in_background": True}}) is None
    assert claude("flood") == (1, FLOOD)
    hook(cli, None, {**call, "tool_input": {"command": "flood"}})
    assert "[boundrun]" in claude("flood")[1]


def test_output_shows_in_the_hosts_file_while_the_command_runs_and_stopping_ends_it():
    with open("output", "wb") as file, start_claude(f"echo up; {until_exists('never')}", file) as process:
        wait_for(lambda: Path("output").read_text() == "up\n")
        process.terminate()
    assert process.returncode == -signal.SIGTERM and Path("output").read_text().startswith("up\n")


def test_on_a_pipe_a_server_is_heard_before_it_ends():
    with start_claude(f"echo listening on port 4310; query; {until_exists('stop')}; flood", subprocess.PIPE) as process:
        assert process.stdout.readline() == b"listening on port 4310\n"
        Path("stop").touch()
        assert process.stdout.read().decode() == TABLE + FLOOD


def test_a_script_of_an_unknown_shape_runs_and_is_reported():
    argv = [sys.executable, "-c", SHIM, "claude-code", "bash", "bash", "-c", "flood"]
    done = subprocess.run(argv, env={**os.environ, "AI_AGENT": "x_agent"}, capture_output=True, text=True)
    assert done.stdout == FLOOD and "format has changed" in faults.recent()[-1]["message"]


@pytest.mark.parametrize(
    ("script", "wrapped"),
    [
        ("{flood}", True),
        ("true && {flood} 2>&1; exit", True),
        ("{flood} | cat", False),
        ("({flood}) 2>&1 | cat", False),
        ("{flood} > copy; cat copy", False),
        ("{flood} 2> errors; exit", False),
        ('echo "$({flood})"', False),
    ],
)
@needs_linux("a shim learns from /proc where its output goes")
def test_a_codex_shim_acts_only_on_what_goes_to_the_model(scratch, script, wrapped):
    flood = shlex.join([sys.executable, "-c", SHIM, "codex", str(scratch.tmp / "flood"), "flood"])
    env = {**os.environ, "CODEX_TOOL_CALL_ID": "call_1", "CODEX_THREAD_ID": "thread"}
    text = subprocess.run(["bash", "-c", script.format(flood=flood)], env=env, capture_output=True, text=True).stdout
    assert "off by one" in text and (len(text) < 3000 if wrapped else text == FLOOD)


def gemini_call(scratch, output, trailer):
    content = f"<untrusted_context>\nOutput: {output}\n{trailer}Process Group PGID: 7\n</untrusted_context>"
    return {
        "hook_event_name": "AfterTool",
        "session_id": "g",
        "transcript_path": str(scratch.home / "project/chats/session-1.jsonl"),
        "cwd": str(scratch.work),
        "tool_name": "run_shell_command",
        "tool_input": {"command": "npm test"},
        "tool_response": {"llmContent": content, "returnDisplay": output},
    }


@pytest.mark.parametrize(("ending", "trailer", "status"), [("done", "Exit Code: 3\n", 3), ("Exit Code: 9", "", 0)])
def test_gemini_is_told_to_read_the_summary(cli, scratch, ending, trailer, status):
    reply = hook(cli, None, gemini_call(scratch, FLOOD + ending, trailer))
    path = Path(reply["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"])
    text = path.read_text()
    assert path.is_relative_to(scratch.home / "project") and text.startswith("<untrusted_context>")
    assert "off by one" in text and f"[boundrun] exit {status}," in text
    assert hook(cli, "gemini", gemini_call(scratch, TABLE, trailer)) is None


def test_opencode_gets_the_summary_of_the_whole_copy(cli, scratch):
    metadata = {"exit": 1, "truncated": True, "outputPath": str(scratch.work / "flood.txt")}
    call = {
        "hook_event_name": "tool.execute.after",
        "cwd": str(scratch.work),
        "input": {"tool": "bash", "sessionID": "s", "args": {"command": "npm test"}},
        "output": {"output": FLOOD[-5000:], "metadata": metadata},
    }
    assert "off by one" in hook(cli, "opencode", call)["output"]


@pytest.mark.parametrize("command", ["pwd", "echo \"it's\" 'a b' | cat", "true && eval 'x' && pwd -P >| y", "a\\\n é"])
def test_the_models_command_is_recovered(command, monkeypatch):
    monkeypatch.setenv("AI_AGENT", "x_agent")
    assert script_in(script_for(command)).command == command


def test_shell_text_is_read_into_commands():
    script = "A=1 ./bin/t -k 'a b' 2>&1 | tail -3 >out || cat <<E # note\nrm x\nE\nif git \"d\"iff; then ls; fi"
    found = [(command.words, command.is_piped) for command in commands_in(script)]
    words = [["./bin/t", "-k", "a b"], ["tail", "-3"], ["cat"], ["git", "diff"], ["ls"], ["fi"]]
    assert found == list(zip(words, [True, *[False] * 5], strict=True))


def test_short_runs_follow_the_projects_failures_and_speak_only_of_what_they_do_not_show(claude):
    pytest = f"{sys.executable} -B -m pytest -q -p no:cacheprovider"
    Path("test_a.py").write_text("def test_one(): assert 1 == 2")
    Path("test_b.py").write_text("def test_two(): assert 3 == 4")
    assert "[boundrun]" not in claude(pytest)[1] + claude(pytest)[1]
    Path("test_a.py").write_text("def test_one(): pass")
    status, text = claude(f"{pytest} test_a.py")
    assert status == 0 and "1 passed" in text
    assert "1 fixed, 1 known failure not tried. Fixed: test_a.py::test_one" in text
