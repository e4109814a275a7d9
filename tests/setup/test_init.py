"""`boundrun init` as a command: what it writes and says, and that it can be undone."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from boundrun.setup.instructions import INSTRUCTIONS
from support import as_json, boundrun

ROUTES = ["claude-code", "codex", "gemini", "opencode", "kilo", "pi", "copilot"]
PREFIX = "CLAUDE_CODE_SHELL_PREFIX"


def tree(*folders):
    paths = [path for folder in folders for path in folder.rglob("*")]
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def init(*args, **options):
    done = boundrun("init", *args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def prefix_in(path):
    return json.loads(path.read_text())["env"][PREFIX]


def through(prefix, script, **env):
    return subprocess.run([prefix, script], env={**os.environ, **env}, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "words",
    [*ROUTES, *(f"{host} --project" for host in (*ROUTES, "cursor", "agents"))],
)
def test_dry_run_init_init_again_and_remove(scratch, words):
    words = words.split()
    planned = as_json("init", *words, "--dry-run", "--json")["changes"]
    assert tree(scratch.home, scratch.work) == {}
    made = as_json("init", *words, "--json")
    assert made["changes"] == planned != []
    assert "redact" in made["notes"][-1]
    after = tree(scratch.home, scratch.work)
    assert "nothing changed" in init(*words)
    assert tree(scratch.home, scratch.work) == after
    shutil.rmtree(scratch.state, ignore_errors=True)
    init(*words, "--remove")
    assert tree(scratch.home, scratch.work) == {}


def test_the_list_gives_each_host_s_state(scratch):
    init("gemini")
    write(scratch.work / ".claude/settings.local.json", "{oops")
    hosts = {row["host"]: row for row in as_json("init", "--json")["hosts"]}
    assert [hosts["gemini"][key] for key in ("found", "user", "project")] == [True, "set up", "not set up"]
    assert hosts["claude-code"]["project"] == "unreadable"
    assert "AfterTool hook" in init()


@pytest.mark.parametrize(
    ("words", "said"),
    [("claude", "did you mean claude-code"), ("--remove", "HOST"), ("agents", "--project"), ("cursor", "--project")],
)
def test_mistakes_get_one_line(scratch, words, said):
    done = boundrun("init", words)
    assert (done.returncode, done.stderr.count("\n"), tree(scratch.home)) == (2, 1, {})
    assert said in done.stderr


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "boundrun/user/receipt.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/boundrun.js"),
    ],
)
def test_a_moved_host_folder_is_honoured(scratch, host, variable, file):
    init(host, env={variable: str(scratch.tmp / "moved")})
    assert (scratch.tmp / "moved" / file).exists()
    assert not list(scratch.home.rglob("boundrun"))


@pytest.mark.parametrize(
    ("host", "variable", "name"), [("claude-code", "CLAUDE_CONFIG_DIR", "a - b"), ("codex", "CODEX_HOME", "a$b")]
)
def test_a_path_that_the_host_would_cut_is_refused_and_a_link_mends_it(scratch, host, variable, name):
    (folder := scratch.tmp / name).mkdir()
    done = boundrun("init", host, env={variable: str(folder)})
    assert (done.returncode, tree(folder, scratch.home)) == (2, {})
    assert variable in done.stderr
    (link := scratch.tmp / "link").symlink_to(folder)
    init(host, env={variable: str(link)})
    init(host, "--remove", env={variable: str(folder)})
    assert tree(folder, scratch.home) == {}


def test_the_instruction_block_is_the_example_and_comes_with_its_warning(scratch):
    assert (Path(__file__).parents[2] / "examples/agent-instructions.md").read_text() == INSTRUCTIONS
    agents = write(scratch.work / "AGENTS.md", "# Ours\n")
    assert "rules see the wrapped text" in init("agents", "--project")
    assert INSTRUCTIONS in agents.read_text()
    agents.write_text(agents.read_text() + "More.\n")
    init("agents", "--project", "--remove")
    assert agents.read_text() == "# Ours\nMore.\n"


def test_a_dry_run_and_the_receipt_hold_no_neighbouring_key(scratch):
    write(scratch.home / ".claude/settings.json", '{\n "env": {\n  "KEY": "hush",\n  "A": "b"\n }\n}\n')
    shown = init("claude-code", "--dry-run")
    assert f'+  "{PREFIX}"' in shown and "hush" not in shown
    init("claude-code")
    assert "hush" not in (scratch.home / ".claude/boundrun/user/receipt.json").read_text()


def test_folders_that_two_scopes_share_go_with_the_last(scratch):
    for flags in ([], ["--project"], ["--remove"], ["--project", "--remove"]):
        init("opencode", *flags)
    assert tree(scratch.home, scratch.work) == {}


def test_a_moved_project_is_given_back_and_a_copy_leaves_the_launchers(scratch):
    write(scratch.work / ".claude/settings.local.json", "{ }")
    init("claude-code", "--project")
    prefix = prefix_in(scratch.work / ".claude/settings.local.json")
    copy = shutil.copytree(scratch.work, scratch.tmp / "copy")
    init("claude-code", "--project", "--remove", cwd=copy)
    assert json.loads((copy / ".claude/settings.local.json").read_text()) == {}
    moved = scratch.work.rename(scratch.tmp / "moved")
    assert through(prefix, "echo hi") == "hi\n"
    init("claude-code", "--project", "--remove", cwd=moved)
    assert (moved / ".claude/settings.local.json").read_text() == "{ }"
    assert tree(scratch.home) == {}


class TestSomeoneElsesPrefix:
    @pytest.fixture
    def theirs(self, scratch):
        return write(scratch.tmp / "it's theirs", '#!/bin/sh\necho "theirs: $*"\n', 0o755)

    @pytest.mark.parametrize("agent", ["x_agent", "x_harness"])
    def test_it_is_chained_with_its_flags_and_comes_back_after_an_edit(self, scratch, theirs, agent):
        settings = write(scratch.home / ".claude/settings.json", json.dumps({"env": {PREFIX: f"{theirs} -v"}}))
        init("claude-code")
        assert "nothing changed" in init("claude-code")
        assert through(prefix_in(settings), "true", AI_AGENT=agent) == "theirs: -v true\n"
        settings.write_text(settings.read_text().replace("{", '{"model": "m", ', 1))
        init("claude-code", "--remove")
        assert json.loads(settings.read_text()) == {"model": "m", "env": {PREFIX: f"{theirs} -v"}}

    @pytest.mark.parametrize("with_user_set_up", [False, True])
    def test_a_project_chains_the_user_s(self, scratch, theirs, with_user_set_up):
        write(scratch.home / ".claude/settings.json", json.dumps({"env": {PREFIX: str(theirs)}}))
        if with_user_set_up:
            init("claude-code")
        init("claude-code", "--project")
        init("claude-code", "--remove")
        assert through(prefix_in(scratch.work / ".claude/settings.local.json"), "true") == "theirs: true\n"

    def test_a_project_s_is_named_and_stays_out_of_the_user_s_set_up(self, scratch, theirs):
        write(scratch.work / ".claude/settings.json", json.dumps({"env": {PREFIX: str(theirs)}}))
        assert "wins here" in init("claude-code", env={PREFIX: str(theirs)})
        assert through(prefix_in(scratch.home / ".claude/settings.json"), "echo hi") == "hi\n"

    def test_one_from_the_environment_is_chained(self, scratch, theirs):
        init("claude-code", env={PREFIX: str(theirs)})
        assert "nothing changed" in init("claude-code")
        assert through(prefix_in(scratch.home / ".claude/settings.json"), "true") == "theirs: true\n"


def test_removal_from_inside_a_session_leaves_that_session_a_working_shell(scratch):
    init("claude-code")
    prefix = prefix_in(scratch.home / ".claude/settings.json")
    init("claude-code", "--remove", env={PREFIX: prefix})
    assert not (scratch.home / ".claude/settings.json").exists()
    assert through(prefix, "echo hi", AI_AGENT="x_agent") == "hi\n"
    init("claude-code", "--remove")
    assert not os.path.exists(prefix)


def test_the_status_line_is_set_only_where_the_user_has_none(scratch):
    path = scratch.home / ".claude" / "settings.json"
    boundrun("init", "claude-code")
    command = json.loads(path.read_text())["statusLine"]["command"]
    shown = subprocess.run(["sh", "-c", command], input="{}", capture_output=True, text=True)
    assert shown.stdout == "context --\n"
    boundrun("init", "claude-code", env={"BOUNDRUN_STATUSLINE": "false"})
    assert "statusLine" not in json.loads(path.read_text())
    boundrun("init", "claude-code", "--remove")
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(theirs := {"statusLine": {"type": "command", "command": "date"}}))
    assert "Your status line stays" in boundrun("init", "claude-code").stdout
    boundrun("init", "claude-code", "--project")
    assert json.loads(path.read_text())["statusLine"] == theirs["statusLine"]
    assert "statusLine" not in json.loads((scratch.work / ".claude" / "settings.local.json").read_text())
