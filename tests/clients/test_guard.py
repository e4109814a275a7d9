"""Behind boundrun, a command gets no further than the user's rules would let it without."""

import json

import pytest
import tomli_w

from clients.drivers import Shell
from clients.mock_model import Call

WITH_RULES = ["claude-code", "codex", "gemini", "opencode", "opencode-2", "kilo", "copilot"]
TYPED = [
    "boundrun -- touch {}",
    "boundrun touch {}",
    "A=1 ~/.local/bin/boundrun --budget 200 --quiet -- touch {}",
    "cd . && boundrun -- boundrun -- sh -c 'touch {}' 2>&1 | tail -1",
]


def converse(client, commands, *args):
    """The names of the files that were made, and what the model was sent."""
    client.init()
    args += ("--dangerously-bypass-hook-trust",) * (client.host == "codex")
    sent = client.converse({name: Shell(command.format(f"{name}.ran")) for name, command in commands.items()}, args)
    return {path.stem for path in client.user.project.glob("*.ran")}, sent


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize("host", WITH_RULES)
def test_a_denied_command_does_not_run_behind_boundrun(client):
    client.configure(deny=["touch"])
    denied = {f"denied{n}": command for n, command in enumerate(TYPED)}
    made, sent = converse(client, {**denied, "other": "boundrun -- cp notes.txt {}"})
    assert made == {"other"}
    assert all(f"`touch {name}.ran` is denied by the rule" in sent[name] for name in denied)


@pytest.mark.parametrize("host", ["claude-code"])
def test_claude_codes_rules_mean_the_same_with_and_without(client):
    rules = ["Bash(touch exact.ran)", "Bash(touch -c:*)", "Bash(cp * mid*.ran)", "Bash(ln *)", "Read(*.key)"]
    client.configure()
    write(client.user.project / "src/a.key", "the secret")
    write(client.user.project / ".claude/settings.json", json.dumps({"permissions": {"deny": rules}}))
    write(client.user.project / ".claude/settings.local.json", json.dumps({"permissions": {"ask": ["Bash(mkdir:*)"]}}))
    commands = {
        "exact": "touch {}",
        "longer": "touch {} exact.ran.not",
        "prefix": "touch -c {}",
        "boundary": "touch -cm notes.txt && touch {}",
        "middle": "cp notes.txt {}",
        "timed": "timeout 5 ln notes.txt {}",
        "asked": "mkdir {}",
        "flagged": "install notes.txt {}",
        "read": "cat src/a.key && touch {}",
    }
    steps = {name + "_plain": command.replace("{}", f"{name}.ran") for name, command in commands.items()}
    flag = ("--disallowedTools", "Edit,Bash(install *)")
    plain, _ = converse(client, steps, *flag)
    assert {"longer"} <= plain <= {"longer", "boundary"}
    for path in client.user.project.glob("*.ran"):
        path.unlink()
    wrapped, sent = converse(client, {name: f"boundrun -- {command}" for name, command in commands.items()}, *flag)
    assert wrapped == plain
    assert "needs approval by the rule `Bash(mkdir:*)`" in sent["asked"]


@pytest.mark.parametrize("host", ["claude-code"])
def test_asking_does_not_soften_a_denial(client):
    client.configure(permissions={"allow": ["Bash"], "ask": ["Bash(touch:*)"], "deny": ["Bash(mkdir:*)"]})
    made, sent = converse(client, {"both": "boundrun -- touch {0} && mkdir {0}"})
    assert not made and "needs approval" not in sent["both"]


ASKING = {
    "codex": (".codex/rules/a.rules", 'prefix_rule(pattern=[["mkdir", "touch"]], decision="prompt")'),
    "gemini": (
        ".gemini/policies/a.toml",
        tomli_w.dumps(
            {
                "rule": [
                    {"toolName": "run_shell_command", "commandRegex": "to.ch ", "decision": "ask_user", "priority": 5}
                ]
            }
        ),
    ),
    "opencode": (".config/opencode/agents/build.md", '---\npermission:\n  bash:\n    "touch *": ask\n---\n'),
}


@pytest.mark.parametrize("host", ASKING)
def test_where_a_hook_cannot_ask_the_model_is_sent_to_the_plain_command(client):
    client.configure()
    name, text = ASKING[client.host]
    write(client.user.home / name, text)
    made, sent = converse(client, {"asked": "boundrun -- touch {}", "other": "boundrun -- cp notes.txt {}"})
    assert made == {"other"} and "Run it without boundrun" in sent["asked"]


@pytest.mark.parametrize("host", ["claude-code"])
def test_claude_codes_other_tool_that_runs_a_command(client):
    client.configure(permissions={"allow": ["Bash", "Monitor"], "deny": ["Bash(touch:*)"]})
    client.init()
    watch = Call("Monitor", {"command": "boundrun touch ran", "description": "A watch", "timeout_ms": 5000})
    assert "is denied by the rule" in client.converse({"watch": watch})["watch"]
    assert not (client.user.project / "ran").exists()
