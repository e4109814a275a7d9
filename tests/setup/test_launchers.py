"""The launchers hand over to boundrun when they should, and run the real command whatever has become of it."""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from boundrun.cli.init import main
from support import DEADLINE_S

REPORTING_SHIM = "def shim(*given):\n    print(given)\n    raise SystemExit(9)\n"
NODE = shutil.which("node")
AGENT = {"AI_AGENT": "x_agent", "CODEX_TOOL_CALL_ID": "1", "SHELL": shutil.which("bash")}


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def run(*argv, input="", **env):
    environment = {**os.environ, **AGENT, **env}
    done = subprocess.run(argv, env=environment, input=input, capture_output=True, text=True, timeout=DEADLINE_S)
    return done.returncode, done.stdout, done.stderr


class Installation:
    """Launchers, in a home with an awkward name, for an interpreter whose `boundrun` package the test writes."""

    def __init__(self, scratch, monkeypatch):
        folder, self.home = scratch.tmp / "it's a $venv", scratch.home / 'a "b" c\'s'
        venv.create(folder, symlinks=True)
        self.home.mkdir()
        self.python = folder / "bin/python"
        self.package = next(folder.glob("lib/*/site-packages")) / "boundrun"
        self.real = script(scratch.tmp / "tools/npm", 'echo "real $*"; cat; exit 3')
        monkeypatch.setenv("HOME", str(self.home))
        monkeypatch.setenv("PATH", f"{self.real.parent}:/usr/bin:/bin")
        with monkeypatch.context() as patch:
            patch.setattr(sys, "executable", str(self.python))
            for host in ("claude-code", "codex", "opencode"):
                main([host])
        self.prefix = self.home / ".claude/boundrun/user/shell-prefix"
        self.hook = self.home / ".claude/boundrun/user/hook"
        self.startup = str(self.home / ".codex/boundrun/user/shell/.zshenv")

    def call(self, command, **options):
        return run(AGENT["SHELL"], "-c", command, BASH_ENV=self.startup, **options)

    def write(self, module, code):
        (self.package / module).parent.mkdir(parents=True, exist_ok=True)
        (self.package / module).write_text(code)


@pytest.fixture
def installed(scratch, monkeypatch):
    return Installation(scratch, monkeypatch)


def break_interpreter(installed):
    installed.python.unlink()
    later = installed.hook.stat().st_mtime + 100
    os.utime(script(installed.python, "echo broken >&2; exit 1"), (later, later))


BREAKAGES = {
    "uninstalled": lambda installed: None,
    "interpreter gone": lambda installed: installed.python.unlink(),
    "interpreter broken": break_interpreter,
    "syntax error": lambda installed: installed.write("__init__.py", "def"),
    "exits on import": lambda installed: installed.write("__init__.py", "raise SystemExit(7)"),
    "shim raises": lambda installed: installed.write("hosts/entry.py", "def shim(*given): 1 / 0"),
    "shim returns": lambda installed: installed.write("hosts/entry.py", "def shim(*given): pass"),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_commands_run_unchanged_without_boundrun(installed, breakage):
    BREAKAGES[breakage](installed)
    assert run(installed.prefix, "echo $((1+1)); cat; exit 3", input="in") == (3, "2\nin", "")
    assert installed.call("npm 'a  b' '' c | cat; exit 3", input="in") == (3, "real a  b  c\nin", "")
    assert run(installed.prefix, "kill -PIPE $$; echo ignored")[0] == -signal.SIGPIPE
    assert run(installed.prefix, "echo ${LC_CTYPE-unset}", LANG="C")[1] == "unset\n"
    assert run(installed.hook, input="{}") == (0, "", "")


def test_an_agent_s_call_reaches_the_shim_and_the_current_folder_is_not_imported(installed):
    installed.write("hosts/entry.py", REPORTING_SHIM)
    Path("boundrun.py").write_text("print('planted')")
    expected = ("claude-code", AGENT["SHELL"], [AGENT["SHELL"], "-c", "ls"])
    assert run(installed.prefix, "ls", PYTHONPATH=".") == (9, f"{expected}\n", "")
    assert installed.call("npm test", PYTHONPATH=".")[0] == 9


def test_other_calls_never_start_python(installed):
    installed.write("hosts/entry.py", REPORTING_SHIM)
    assert run(installed.prefix, "echo hi", AI_AGENT="x_harness", SHELL="/bin/fish") == (0, "hi\n", "")
    assert run(installed.prefix, "echo hi", BOUNDRUN="off") == (0, "hi\n", "")
    assert (
        installed.call("npm t", BOUNDRUN="off") == installed.call("npm t", CODEX_TOOL_CALL_ID="") == (3, "real t\n", "")
    )


def test_commands_run_when_the_base_of_a_copied_environment_is_gone(scratch, monkeypatch):
    base, copy = scratch.tmp / "base", scratch.tmp / "copy"
    shutil.copytree(Path(os.__file__).parent / "encodings", base / "encodings")
    script(copy / "python", f"[ -d {base} ] || exit 1; echo wrapped")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(copy / "python"))
        patch.setattr("encodings.__file__", str(base / "encodings/__init__.py"))
        main(["claude-code"])
    prefix = scratch.home / ".claude/boundrun/user/shell-prefix"
    assert run(prefix, "echo hi") == (0, "wrapped\n", "")
    shutil.rmtree(base)
    assert run(prefix, "echo hi") == (0, "hi\n", "")


@pytest.mark.skipif(not NODE, reason="needs node")
@pytest.mark.parametrize("is_working", [True, False])
def test_the_plugin_replaces_a_result_once_or_leaves_it(installed, is_working):
    reply = "import json, sys\ndef main():\n    got = json.load(sys.stdin)\n"
    reply += "    print(json.dumps({'output': ' '.join([*sys.argv[1:], got['cwd'], got['output']['output']])}))"
    if is_working:
        installed.write("cli.py", reply)
    shutil.copy(installed.home / ".config/opencode/plugins/boundrun.js", "plugin.mjs")
    Path("drive.mjs").write_text("""
        const hooks = await (await import("./plugin.mjs")).Boundrun({ directory: "/here" })
        const output = { output: "raw", env: {}, metadata: {} }, args = { command: "npm test" }
        for (const tool of ["glob", "bash", "bash"]) await hooks["tool.execute.after"]({ tool, args }, output)
        await hooks["shell.env"]({ sessionID: "s" }, output)
        console.log(output.output, output.env.BOUNDRUN_CONVERSATION)""")
    assert run(NODE, "drive.mjs") == (0, "hook opencode /here raw s\n" if is_working else "raw s\n", "")
