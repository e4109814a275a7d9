"""`boundrun doctor` passes a sound set-up, and names each kind of fault with its remedy."""

import json
import os
import re
import subprocess
import sys

import pytest

from boundrun.cli.init import main as init
from boundrun.setup.allow_rules import covers_any_command
from support import as_json, boundrun

ROUTES = ["claude-code", "codex", "gemini", "opencode", "kilo", "pi", "copilot"]


def write(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


@pytest.fixture(autouse=True)
def tools(scratch, monkeypatch):
    write(scratch.tmp / "tools/npm", "#!/bin/sh\n", 0o755)
    write(scratch.tmp / "tools/boundrun", f'#!/bin/sh\nexec "{sys.executable}" -m boundrun "$@"\n', 0o755)
    monkeypatch.setenv("PATH", f"{scratch.tmp / 'tools'}:/usr/bin:/bin")


def problems(*args, **options):
    done = boundrun("doctor", "--json", *args, **options)
    report = json.loads(done.stdout)
    found = [check for check in report["checks"] if check["level"] == "problem"]
    assert (done.returncode, report["ok"]) == ((1, False) if found else (0, True))
    assert all(check["remedy"] for check in found)
    return "\n".join(f"{check['message']} => {check['remedy']}" for check in found)


def test_with_nothing_set_up_it_says_so_and_writes_nothing(scratch):
    done = boundrun("doctor")
    assert done.returncode == 0 and "boundrun init HOST" in done.stdout
    assert not scratch.state.exists() and not list(scratch.home.iterdir())


@pytest.mark.parametrize("flags", [[], ["--project"]])
@pytest.mark.parametrize("host", ROUTES)
def test_a_sound_route_passes_and_leaves_no_run(host, flags):
    init([host, *flags])
    done = boundrun("doctor", host)
    assert done.returncode == 0, done.stdout
    assert re.search(f"^ok +{host} .*failing sample", done.stdout, re.MULTILINE)
    assert re.search(f"^ok +{host} .*piped failure", done.stdout, re.MULTILINE)
    assert as_json("list", "--all", "--json") == []


@pytest.mark.parametrize("host", ROUTES)
def test_a_route_whose_interpreter_is_gone_fails_and_the_remedy_works(host, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/gone/python")
        init([host])
    assert f"came through untouched => run `boundrun init {host}`" in problems(host)
    init([host])
    assert problems(host) == ""


def test_a_launcher_that_cannot_be_started(scratch):
    init(["claude-code"])
    (scratch.home / ".claude/boundrun/user/shell-prefix").chmod(0o644)
    assert "shell-prefix: Permission denied" in problems()
    init(["claude-code"])
    assert problems() == ""


def test_a_store_that_cannot_be_written(scratch):
    scratch.state.write_text("a file")
    assert "BOUNDRUN_HOME" in problems()


def test_boundrun_missing_from_path(scratch):
    init(["agents", "--project"])
    assert "not on PATH" in problems(env={"PATH": str(scratch.work)})


def test_a_changed_format_is_reported(scratch):
    init(["claude-code"])
    environment = {**os.environ, "AI_AGENT": "claude-code_9_agent", "CLAUDECODE": "1", "SHELL": "/bin/bash"}
    with open("out", "w") as out:
        prefix = scratch.home / ".claude/boundrun/user/shell-prefix"
        subprocess.run([prefix, "true a new shape"], env=environment, stdout=out, stderr=out, check=True)
    assert re.search("format has changed.*upgrade boundrun", problems())


@pytest.mark.parametrize(
    ("host", "name", "text", "said"),
    [
        ("claude-code", "work/.claude/settings.json", '{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/x"}}', "--project"),
        ("claude-code", "work/.claude/settings.json", '{"disableAllHooks": true}', "hooks off"),
        ("gemini", "work/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "hooks off"),
        ("gemini", "work/.gemini/settings.json", "{oops", "correct that file"),
        ("codex", "work/.codex/config.toml", "shell_environment_policy.set.BASH_ENV = '/x'", "--project"),
    ],
)
def test_settings_that_defeat_a_route(scratch, host, name, text, said):
    init([host])
    write(scratch.home.parent / name, text)
    assert said in problems(host, env={"SHELL": "/bin/bash"})


@pytest.mark.parametrize(
    ("name", "template", "blanket", "safe"),
    [
        (".claude/settings.json", '{"permissions": {"allow": ["Bash(%s:*)"]}}', "boundrun", "boundrun show"),
        (".codex/rules/a.rules", 'prefix_rule(pattern=[%s], decision="allow")', '"boundrun"', '"boundrun", "show"'),
        (".codex/rules/a.rules", 'prefix_rule(pattern=[["a", "boundrun"]], decision="%s")', "allow", "prompt"),
        (
            ".gemini/policies/a.toml",
            '[[rule]]\ndecision="allow"\npriority=1\ncommandPrefix="%s"',
            "boundrun --",
            "boundrun show",
        ),
        (".gemini/settings.json", '{"tools": {"allowed": ["run_shell_command(%s)"]}}', "boundrun", "boundrun show"),
        (".config/opencode/opencode.json", '{"permission": {"bash": {"%s *": "allow"}}}', "boundrun", "boundrun show"),
    ],
)
def test_a_blanket_allow_rule_is_told_from_the_safe_one(scratch, name, template, blanket, safe):
    write(scratch.home / name, template % blanket)
    assert re.search("any command runs.*=> .*show", problems())
    write(scratch.home / name, template % safe)
    assert problems() == ""


def test_which_patterns_cover_any_command():
    blanket = ["boundrun*", "boundrun -- *", "/opt/boundrun/bin/boundrun *", "python -m boundrun *", "boundrun --pty *"]
    narrow = ["boundrun", "boundrun show *", "boundrun -- npm test*", "boundrun --help*", "cat boundrun*", "npm *"]
    assert [pattern for pattern in blanket + narrow if covers_any_command(pattern)] == blanket


def test_codex_hooks_that_are_not_trusted_are_named(scratch):
    boundrun("init", "codex")
    assert "run /hooks in Codex" in boundrun("doctor", "codex").stdout
    key = f"{scratch.home}/.codex/hooks.json:pre_tool_use:0:0"
    (scratch.home / ".codex/config.toml").write_text(f'[hooks.state."{key}"]\ntrusted_hash = "sha256:0"\n')
    assert "/hooks" not in boundrun("doctor", "codex").stdout


def git(*words):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words], check=True)


@pytest.mark.parametrize("place", ["home", "below a repository at home", "a repository of linked settings"])
def test_the_users_settings_are_not_taken_for_a_projects(scratch, monkeypatch, place):
    if "linked" in place:
        for name in (".codex", ".gemini"):
            (scratch.work / name).mkdir()
            (scratch.home / name).symlink_to(scratch.work / name)
    else:
        monkeypatch.chdir(scratch.home)
    if "below" in place:
        git("init", "-q")
        monkeypatch.chdir(write(scratch.home / "notes/a", "").parent)
    for host in ("claude-code", "codex", "gemini"):
        init([host])
    assert problems() == ""
    for flags in ([], ["--remove"]):
        assert "leave out --project" in boundrun("init", "codex", "--project", *flags).stderr
    row = next(row for row in as_json("init", "--json")["hosts"] if row["host"] == "codex")
    assert (row["user"], row["project"]) == ("set up", None)


def test_a_linked_work_tree_may_use_the_main_ones_launchers_but_not_remove_them(scratch, monkeypatch):
    hosts = ["claude-code", "codex", "gemini", "opencode"]
    git("init", "-q")
    write(scratch.home / ".codex/config.toml", f'projects."{scratch.work}".trust_level = "trusted"\n')
    for host in hosts:
        init([host, "--project"])
    git("add", "--force", ".")
    git("commit", "-qm", "Share the set-up")
    git("worktree", "add", "-q", scratch.tmp / "tree")
    done = boundrun("doctor", cwd=scratch.tmp / "tree")
    assert done.returncode == 0 and done.stdout.count("(project): a failing sample came through") == len(hosts)
    assert "trusted project" not in done.stdout
    boundrun("init", "--all", "--project", "--remove", cwd=scratch.tmp / "tree")
    assert [row["host"] for row in as_json("init", "--json")["hosts"] if row["project"] == "set up"] == hosts
