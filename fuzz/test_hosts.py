"""What hosts write: transcripts, hook input and shell text."""

import json
import re
import shlex
import shutil

from hypothesis import strategies as st
from inputs import assert_harmless, changed, changes

from boundrun.base import shell
from tests.audit.transcripts import ClaudeCode, Codex

OUTPUT = "tests/test_a.py F\n" * 300 + "E   assert 1 == 2\n1 failed in 0.1s\n"


def test_transcripts(fuzz, command, scratch):
    project, folder = str(scratch.work), scratch.work / "transcripts"
    claude = ClaudeCode(project=project).prompt("Fix it").call(read=900, rows=2).tool("Bash", OUTPUT, command="pytest")
    claude.call().tool("Read", "text", file_path="a.py").compact().call(write=90).call()
    codex = Codex(project=project).prompt("Fix it").shell("pytest", OUTPUT, 1).shell("ls", "a", script=True)
    codex.compact().call()
    samples = [claude, codex, codex.subagent().call(), Codex(project=project, records=False).call().call()]

    def check(sample, changes):
        shutil.rmtree(folder, ignore_errors=True)
        path = sample.write(folder)
        path.write_text("".join(json.dumps(row) + "\n" for row in changed(sample.rows, changes)))
        assert_harmless(command("audit", folder, "--replay", "--split=2026-03-02", status=0))
        assert "totals" in json.loads(command("audit", folder, "--json"), parse_constant=_not_json)
        assert_harmless(command("report", folder, "--output=report.html", status=0))

    fuzz(check, st.sampled_from(samples), changes)


def _not_json(constant):
    raise AssertionError(f"{constant} is not JSON")


def test_hook_input(fuzz, command, scratch):
    common = {"session_id": "s1", "cwd": str(scratch.work), "transcript_path": str(scratch.work / "a/chats/s1.jsonl")}
    tool = {"tool_input": {"command": "pytest", "run_in_background": True}}
    result = {"llmContent": f"Output: {OUTPUT}\nExit Code: 1", "returnDisplay": OUTPUT}
    opencode = {
        "input": {"tool": "bash", "sessionID": "s1", "args": {"command": "pytest", "workdir": "a"}},
        "output": {"output": OUTPUT, "metadata": {"exit": 1, "truncated": False}},
    }
    events = ("PreToolUse", "PostToolUse", "SessionStart", "PreCompact", "UserPromptSubmit", "Stop")
    samples = [
        *(
            (host, {"hook_event_name": event, "tool_name": "Bash", "source": "compact", **tool})
            for host in ("claude-code", "codex")
            for event in events
        ),
        *[
            (
                "gemini",
                {"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_response": result, **tool},
            )
        ]
        * 4,
        *[("opencode", {"hook_event_name": "tool.execute.after", **opencode})] * 4,
    ]

    def check(sample, changes, length):
        host, payload = sample
        data = json.dumps(changed(common | payload, changes[:2])).encode()[:length]
        printed = command("hook", host, input=data, status=0)
        assert not printed or isinstance(json.loads(printed), dict)
        # What a hook stored must not spoil the commands that read it.
        for reader in (["list", "--all"], ["show"], ["stats"]):
            assert_harmless(command(*reader))

    fuzz(check, st.sampled_from(samples), changes, st.sampled_from([None] * 9 + [0, 60]))


def test_status_line_input(fuzz, command, scratch):
    conversation = ClaudeCode(project=str(scratch.work)).prompt("Fix it").call(read=900)
    conversation.tool("Bash", OUTPUT, command="pytest").call().compact().call()
    path = conversation.write(scratch.work / "transcripts")
    usage = {"input_tokens": 9, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 90}
    payload = {
        "session_id": "s1",
        "cwd": str(scratch.work),
        "transcript_path": str(path),
        "model": {"id": "m", "display_name": "M"},
        "context_window": {"context_window_size": 200_000, "used_percentage": 5, "current_usage": usage},
    }

    def check(changes):
        path.write_text("".join(json.dumps(row) + "\n" for row in changed(conversation.rows, changes)))
        printed = command("statusline", input=json.dumps(changed(payload, changes[:2])).encode(), status=0)
        assert_harmless(re.sub(rb"\x1b\[[\d;]*m", b"", printed))  # it has colours of its own

    fuzz(check, changes)


def test_hosts_settings(fuzz, command, scratch):
    """`init` either refuses a file and leaves it alone, or makes a change that `--remove` takes back."""
    hooks = [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]
    own = {
        "env": {"A": "1"},
        "hooks": dict.fromkeys(("SessionStart", "PreToolUse", "AfterTool"), hooks),
        "permissions": {"allow": ["Bash(ls)"]},
        "tools": {"allowed": ["run_shell_command(ls)"]},
        "statusLine": {"type": "command", "command": "true"},
    }
    files = {"claude-code": ".claude/settings.json", "gemini": ".gemini/settings.json", "codex": ".codex/hooks.json"}

    def filled(value):
        """Without nulls and empty tables and lists, of which `--remove` cannot know who made them."""
        if isinstance(value, dict):
            return {key: inner for key, each in value.items() if (inner := filled(each)) not in ({}, [], None)}
        return value

    def check(host, changes, indent):
        shutil.rmtree(scratch.home)
        path = scratch.home / files[host]
        path.parent.mkdir(parents=True)
        path.write_text(text := json.dumps(changed(json.loads(json.dumps(own)), changes[:3]), indent=indent))
        assert_harmless(command("init", host))
        assert_harmless(command("init"))
        path.write_text(path.read_text() + "\n")  # so that it cannot simply be put back from a copy
        assert_harmless(command("init", host, "--remove"))
        before, after = (json.loads(each, parse_constant=str) for each in (text, path.read_text()))
        assert filled(after) == filled(before)

    fuzz(check, st.sampled_from(list(files)), changes, st.sampled_from([None, 2, "\t"]))


def test_shell_text(fuzz):
    syntax = [*"|&;()`<>'\"\\#$=\n\t\r -!{}", "<<", "<<-", "<<<", "2>&1", "&>", "1>", "EOF", "A=1", "env", "make"]

    def check(script, words):
        assert all(command.words or command.variables for command in shell.commands_in(script))
        assert shell.as_argv(script)
        assert [command.words for command in shell.commands_in(shlex.join(["make", *words]))] == [["make", *words]]

    script = st.lists(st.sampled_from(syntax) | st.text(max_size=3)).map("".join)
    fuzz(check, script, st.lists(script, max_size=4))
