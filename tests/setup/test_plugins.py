"""The plugins start Python only for a call that boundrun may change. The launcher here only notes that it was asked."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from boundrun.cli.init import main as init
from support import DEADLINE_S, boundrun

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node")

# Each defines `play`, which takes one call through the plugin's hooks as its client does.
OPENCODE = """
const hooks = await plugin.Boundrun({ directory: process.cwd() })
const play = async ({ tool = "bash", command, output, truncated }) => {
  const input = { tool, sessionID: "s", callID: "c", args: { command } }
  await hooks["tool.execute.before"](input, { args: input.args })
  await hooks["shell.env"](input, { env: {} })
  await hooks["tool.execute.after"](input, { output, metadata: { exit: 0, truncated } })
}"""
OPENCODE_2 = """
const hooks = {}, part = { hook: (name, hook) => (hooks[name] ??= []).push(hook) }
await plugin.default.setup({ location: { directory: process.cwd() }, session: part, shell: part, tool: part })
const play = async ({ tool = "shell", command, output, truncated }) => {
  const result = { output: { output, exit: 0, truncated }, content: [] }
  const call = { tool, id: "c", sessionID: "s", input: { command }, status: "completed", result }
  for (const hook of [...hooks["execute.before"], ...hooks["execute.after"]]) await hook(call)
}"""
PI = """
const hooks = {}, context = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s" } }
plugin.default({ on: (name, hook) => (hooks[name] = hook) })
const play = async ({ tool = "bash", command, output, truncated }) => {
  const details = truncated ? { truncation: {} } : undefined
  const call = { toolName: tool, toolCallId: "c", input: { command }, details, structuredContent: { output } }
  for (const name of ["tool_call", "tool_result", "tool_execution_end"]) await hooks[name](call, context)
}"""
CLIENTS = {
    "opencode": ("opencode", OPENCODE),
    "opencode-2": ("opencode", OPENCODE_2),
    "kilo": ("kilo", OPENCODE),
    "pi": ("pi", PI),
}
LONG = "a line of output\n" * 500
LEFT_ALONE = {
    **{tool: {"tool": tool} for tool in ("read", "grep", "glob", "edit", "deploy_log")},
    "content": {"command": "cat notes.txt"},
    "chain": {"command": "cd src && ls -l 2>&1 | sort; git diff"},
    "filtered": {"command": "npm test 2>&1 | tail -3", "output": "3 lines"},
    "off": {"command": "BOUNDRUN=off npm test", "truncated": True},
    "ours": {"command": "boundrun show k3f9 --lines 1:900"},
}
PASSED_ON = {
    "tests": {"command": "npm test"},
    "short, which may be a failure fixed": {"command": "pytest -q", "output": "1 passed"},
    "after a quiet one": {"command": "cd app && make"},
    "a longer name": {"command": "lsc --build"},
    "substituted": {"command": "echo $(make)"},
    "filtered, but long": {"command": "npm test | grep case"},
    "cut": {"command": "cat notes.txt", "truncated": True},
    "only named": {"command": "make boundrun"},
}


def asked_about(client, calls):
    host, driver = CLIENTS[client]
    init([host])
    (launcher,) = Path.home().rglob("boundrun/user/hook")
    launcher.write_text("#!/bin/sh\ncat >/dev/null; cat current >>asked\n")
    shutil.copy(next(Path.home().rglob("boundrun.js")), "plugin.mjs")
    Path("asked").write_text("")
    Path("drive.mjs").write_text(f"""
        import * as plugin from "./plugin.mjs"
        import {{ writeFileSync }} from "node:fs"
        {driver}
        for (const [name, call] of Object.entries({json.dumps(calls)})) {{
          writeFileSync("current", name + "\\n")
          await play({{ output: {json.dumps(LONG)}, ...call }})
        }}""")
    subprocess.run(["node", "drive.mjs"], check=True, timeout=DEADLINE_S)
    return Path("asked").read_text().splitlines()


@pytest.mark.parametrize("client", CLIENTS)
def test_python_starts_only_for_a_call_that_it_may_change(client):
    assert asked_about(client, LEFT_ALONE | PASSED_ON) == [*PASSED_ON]


@pytest.mark.parametrize("origin", ["user", "project", "variable"])
@pytest.mark.parametrize(("setting", "tool"), [("replace_rereads", "read"), ("replace_results", "deploy_log")])
def test_another_tool_is_passed_on_once_its_setting_is_on(monkeypatch, origin, setting, tool):
    if origin == "user":
        assert boundrun("config", "set", setting, "true").returncode == 0
    elif origin == "project":
        Path(".boundrun.toml").write_text(f"\ufeff# Ours.\r\n{setting} = true\r\n")
    else:
        monkeypatch.setenv(f"BOUNDRUN_{setting.upper()}", "1")
    assert asked_about("opencode", {name: {"tool": name} for name in ("read", "deploy_log")}) == [tool]
