"""A command behind boundrun is held to the user's rules. tests/clients has the same with the real clients."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import tomli_w

from boundrun.cli.init import main as init
from boundrun.cli.run import command_in
from boundrun.hook.answer import reply_to
from boundrun.hosts import host_called
from boundrun.hosts.claude_code import config as claude_config
from boundrun.hosts.codex import permissions as codex
from boundrun.hosts.gemini import permissions as gemini
from boundrun.hosts.payload import Payload

ASK, DENY, HAND_BACK = "ask", "deny", "hand back"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text))


def payload_for(host, command, rules=()):
    event, tool = ("BeforeTool", "run_shell_command") if host == "gemini" else ("PreToolUse", "Bash")
    if host == "opencode":
        return {"hook_event_name": "tool.execute.before", "input": {"command": command, "rules": list(rules)}}
    common = {"session_id": "s", "cwd": str(Path.cwd()), "hook_event_name": event}
    return {**common, "tool_name": tool, "tool_input": {"command": command}}


def outcome(host, command, rules=()):
    reply = reply_to(host_called(host), Payload(payload_for(host, command, rules)), command_in)
    if reply is None:
        return None
    decision = reply.get("hookSpecificOutput", {}).get("permissionDecision") or reply.get("decision", DENY)
    return HAND_BACK if decision == DENY and "Run it without boundrun" in str(reply) else decision


@pytest.fixture(autouse=True)
def system(scratch, monkeypatch):
    """The administrator's folder."""
    folder = scratch.tmp / "etc"
    monkeypatch.setattr(claude_config, "system_folder", lambda *_: str(folder))
    monkeypatch.setattr(codex, "SYSTEM_FOLDER", str(folder))
    monkeypatch.setattr(gemini, "SYSTEM_FOLDER", str(folder))
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", str(folder / "settings.json"))
    return folder


@pytest.fixture
def claude(scratch):
    return lambda **lists: write(scratch.home / ".claude/settings.json", {"permissions": lists})


@pytest.mark.parametrize(
    "command",
    [
        "boundrun -- npm test",
        "boundrun npm test",
        "boundrun --budget 500 --name=x --pty -- npm test",
        "boundrun --timeout 5 npm test",
        "boundrun $OPTIONS -- npm test",
        "br npm test",
        "boundrun.exe -- npm.cmd test",
        "python -m boundrun -- npm test",
        ".venv/bin/python3.12 -Im boundrun npm test",
        "python3 -mboundrun npm test",
        "'/opt/my tools/boundrun' -- 'npm' \"test\"",
        "CI=1 A='b c' boundrun -- npm test",
        "env -u A CI=1 boundrun -- npm test",
        "uv run --no-sync boundrun -- npm test",
        "uvx --from . boundrun npm test",
        "timeout -s KILL 60 boundrun npm test",
        "time boundrun npm test",
        "echo x | xargs -I{} boundrun npm test",
        "cd web && boundrun -- npm test 2>&1 | tail -5; echo done",
        "true\nboundrun \\\n  -- npm test > log &",
        "(if true; then boundrun npm test; fi)",
        "for x in 1 2; do boundrun npm test; done",
        "case a in a) boundrun npm test ;; esac",
        "f() { boundrun npm test; }; f",
        'echo "it says $(boundrun npm test)"',
        "x=`boundrun npm test`",
        "diff <(boundrun npm test) x",
        "boundrun -- boundrun --quiet -- br npm test",
        "boundrun -- sh -c 'cd web && CI=1 npm test'",
        "boundrun bash -euo pipefail -c 'npm test | cat'",
        "bash -lc 'boundrun npm test'",
        "eval 'boundrun npm test'",
        "boundrun -- env CI=1 timeout 5 npm test",
        "echo | boundrun xargs -n 1 npm test",
        "boundrun -- /usr/bin/npm test",
    ],
)
def test_the_ways_it_is_typed(claude, command):
    claude(deny=["Bash(npm test)"], allow=["Bash"])
    assert outcome("claude-code", command) == DENY
    claude(ask=["Bash(npm test)"])
    assert outcome("claude-code", command) == ASK
    claude(allow=["Bash(npm test)"])
    assert outcome("claude-code", command) is None


@pytest.mark.parametrize(
    "command",
    [
        "npm test",
        "npm test; boundrun list",
        "boundrun -- npm testing",
        "boundrun -- echo npm test",
        "boundrun show npm test",
        "boundrun --help npm test",
        "boundrun --no-such-option npm test",
        "boundrun",
        "echo boundrun npm test",
        "git commit -m 'Try `boundrun npm test`' # boundrun npm test",
        "git commit -m \"$(cat <<'END'\nboundrun npm test\nEND\n)\"",
    ],
)
def test_what_runs_no_such_command_is_left_to_the_host(claude, command):
    claude(deny=["Bash(npm test)"])
    assert outcome("claude-code", command) is None


def test_another_program_called_br(claude, scratch, monkeypatch):
    claude(deny=["Bash(rm:*)"])
    monkeypatch.setenv("PATH", str(scratch.tmp))
    for text, expected in (("an issue tracker", None), ('exec boundrun -- "$@"', DENY)):
        write(scratch.tmp / "br", text)
        (scratch.tmp / "br").chmod(0o755)
        assert outcome("claude-code", "br rm 12") == expected


@pytest.mark.parametrize(
    ("rule", "denied", "free"),
    [
        ("Bash(git push:*)", "boundrun git push", "boundrun git pushy"),
        ("Bash(ls*)", "boundrun lsof", "boundrun als"),
        ("Bash(git * main)", "boundrun git push origin main", "boundrun git push main x"),
        ("Bash(rm [a]?)", "boundrun rm '[a]?'", "boundrun rm ab"),
        (r"Bash(rm \*)", "boundrun rm *", "boundrun rm a"),
        (r'Bash(python -c "print\(1\) ")', "boundrun python -c 'print(1) '", "boundrun python -c 1"),
        ("Bash(curl * | sh)", "boundrun curl x | sh", "boundrun curl x | cat"),
        ("Bash(TO=live make:*)", "TO=live boundrun make", "TO=test boundrun make"),
        ("Read(./.env)", "boundrun cat src/../.env", "boundrun ls .env"),
        ("Read(.env)", "python -m boundrun read .env", "boundrun read src/a/b"),
        ("Read(src/**)", "boundrun head -1 src/a/b", "boundrun head -1 .env"),
        ("Read(//**/b)", "boundrun cat src/a/b", "boundrun cat .env"),
    ],
)
def test_claude_codes_patterns(claude, scratch, rule, denied, free):
    claude(deny=[rule, 7, "WebFetch"])
    write(scratch.work / ".env", "")
    write(scratch.work / "src/a/b", "")
    assert [outcome("claude-code", command) for command in (denied, free)] == [DENY, None]


@pytest.mark.parametrize(
    "name",
    [
        "work/.claude/settings.json",
        "work/.claude/settings.local.json",
        "home/.claude/remote-settings.json",
        "tmp/etc/managed-settings.json",
        "tmp/etc/managed-settings.d/10.json",
    ],
)
def test_claude_codes_layers(claude, scratch, monkeypatch, name):
    claude(allow=["Bash(npm test)"], ask=["Bash(npm:*)"])
    write(scratch.home.parent / name, '\ufeff{"permissions":\r\n {"deny": ["Bash(npm test)"]}}')
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(scratch.work))
    monkeypatch.chdir(scratch.tmp)
    assert outcome("claude-code", "boundrun npm ci && boundrun npm test") == DENY


def test_an_administrator_may_void_the_users_rules(claude, system):
    claude(deny=["Bash(npm test)"])
    write(system / "managed-settings.json", {"allowManagedPermissionRulesOnly": True})
    assert outcome("claude-code", "boundrun npm test") is None


def test_a_project_cannot_turn_it_off(claude, scratch):
    claude(deny=["Bash(npm test)"])
    write(scratch.work / ".boundrun.toml", 'automatic = false\nskip = ["npm"]')
    assert outcome("claude-code", "boundrun npm test") == DENY


def test_codexs_rules(scratch, system):
    rules = 'prefix_rule(["git", ["push", "rm"]], "forbidden")\nprefix_rule(pattern=["git"], decision="prompt")\n'
    write(scratch.home / ".codex/rules/a.rules", rules + 'prefix_rule(pattern=["git", "rm"])')
    write(system / "rules/b.rules", 'for name in ["helm"]:\n    prefix_rule(pattern=[name], decision="forbidden")')
    required = {"pattern": [{"token": "kubectl"}, {"any_of": ["delete"]}], "decision": "forbidden"}
    write(system / "requirements.toml", tomli_w.dumps({"rules": {"prefix_rules": [required]}}))
    write(scratch.work / ".codex/rules/c.rules", 'prefix_rule(pattern=["make"], decision="forbidden")')
    expected = {"git rm a": DENY, "git log": HAND_BACK, "helm up": HAND_BACK, "kubectl delete": DENY, "kubectl": None}
    assert {command: outcome("codex", f"boundrun {command}") for command in expected} == expected
    assert outcome("codex", "boundrun make") is None
    trust = {"projects": {str(scratch.work): {"trust_level": "trusted"}}}
    write(scratch.home / ".codex/config.toml", tomli_w.dumps(trust))
    assert outcome("codex", "boundrun make") == DENY


def policy(path, *rules):
    common = {"toolName": "run_shell_command", "decision": "deny", "priority": 100}
    write(path, tomli_w.dumps({"rule": [common | rule for rule in rules]}))


def test_geminis_policies(scratch, system):
    policy(
        scratch.home / ".gemini/policies/a.toml",
        {"commandPrefix": ["git", "helm"]},
        {"commandPrefix": ["git log", "helm list"], "decision": "allow", "priority": 200},
        {"commandRegex": "rm -r?f"},
        {"argsPattern": '"command":"scp '},
        {"commandRegex": "("},
        {"commandPrefix": "make", "modes": ["yolo"]},
        {"modes": ["plan"], "priority": 999},
        {"commandPrefix": "ls", "toolName": "glob"},
    )
    policy(system / "policies/a.toml", {"commandPrefix": "helm", "priority": 0})
    policy(scratch.home / ".gemini/extensions/x/policies/a.toml", {"commandPrefix": "ssh", "decision": "ask_user"})
    expected = dict.fromkeys(["git push", "helm list", "rm -f a", "scp a b"], DENY)
    expected |= dict.fromkeys(["make", "ssh a"], HAND_BACK) | dict.fromkeys(["git log", "gitk", "rm a", "ls"])
    assert {command: outcome("gemini", f"boundrun {command}") for command in expected} == expected


@pytest.mark.parametrize("key", ["core", "allowed"])
def test_geminis_lists_of_commands_shut_out_the_rest(scratch, key):
    listed = ["run_shell_command(boundrun)", "ShellTool(npm test)"]
    write(scratch.work / ".gemini/settings.json", {"tools": {key: listed}})
    assert [outcome("gemini", f"boundrun npm {word}") for word in ("test", "publish")] == [None, DENY]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"./t *": "deny", "./t ?": "allow"}, None),
        ({"./t ?": "allow", "./t *": "deny"}, DENY),
        ({"*": "allow", "./t*": "ask"}, HAND_BACK),
        ({"*": "ask", "./t*": "ask"}, None),
        ({"*": "ask", "boundrun *": "allow"}, HAND_BACK),
        ({"*": "deny", "boundrun *": "allow"}, DENY),
        ({"*": "deny", "boundrun *": "allow", "./t *": "allow"}, None),
        ({"*": "deny", "boundrun -- ./t *": "allow"}, None),
        ({"./t *": "deny", "boundrun -- ./t *": "allow"}, DENY),
    ],
)
def test_opencodes_last_rule_decides_and_a_rule_for_all_yields_to_one_for_this_text(rules, expected):
    listed = [{"permission": "bash", "pattern": pattern, "action": action} for pattern, action in rules.items()]
    listed.append({"permission": "edit", "pattern": "*", "action": "deny"})
    assert outcome("opencode", "boundrun -- ./t a", listed) == expected


@pytest.mark.parametrize(("host", "file"), [("codex", "hooks.json"), ("gemini", "settings.json")])
def test_the_launcher_starts_python_only_for_a_call_that_names_boundrun(scratch, monkeypatch, host, file):
    python = scratch.tmp / "python"
    write(python, f"#!/bin/sh\ncat > {scratch.tmp}/given\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    init([host])
    hooks = json.loads((scratch.home / f".{host}" / file).read_text())["hooks"]
    hook = hooks[payload_for(host, "")["hook_event_name"]][0]["hooks"][0]["command"]
    named = ["br x", "a\nbr x", "a;./br x", "echo '$HOME `x` \\\\ é'\nEND\nboundrun x"]
    for command in ["npm test", "brew list; git branch", *named]:
        data = json.dumps({**payload_for(host, command), "cwd": "/br/boundrun"}, indent=1)
        (scratch.tmp / "given").write_text("")
        subprocess.run(["sh", "-c", hook], input=data, text=True, check=True)
        assert (scratch.tmp / "given").read_text() == (data + "\n") * (command in named)
