"""`init --allow-show`. tests/clients shows that the rules mean what they should."""

import json
from pathlib import Path

import pytest

from boundrun.cli.init import main as init
from boundrun.hosts import host_called
from boundrun.setup.plan import Target
from support import boundrun, on_terminal

HOSTS = ["claude-code", "codex", "gemini", "opencode", "kilo"]
RULE = "Bash(boundrun show:*)"


@pytest.fixture(autouse=True)
def no_clients(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")


@pytest.fixture
def settings(scratch):
    path = scratch.home / ".claude/settings.json"
    path.parent.mkdir()
    path.write_bytes(b'\xef\xbb\xbf{\r\n\t"permissions": {"allow": ["Bash(ls:*)"]}\r\n}\r\n')
    return path


def allowed(settings):
    return json.loads(settings.read_bytes())["permissions"]["allow"]


def files(scratch):
    return {
        path: path.is_file() and path.read_bytes() for top in (scratch.home, scratch.work) for path in top.rglob("*")
    }


def target(host, is_project=False):
    return Target(host_called(host), str(Path.cwd()), is_project)


@pytest.mark.parametrize(
    ("host", "flags"), [(host, []) for host in HOSTS] + [("claude-code", ["--project"]), ("codex", ["--project"])]
)
def test_it_is_added_when_asked_for_stays_and_is_taken_back(scratch, settings, host, flags):
    before = files(scratch)
    init([host, *flags])
    assert target(host, bool(flags)).could_allow_show
    init([host, *flags, "--allow-show"])
    assert not target(host, bool(flags)).could_allow_show and target(host, bool(flags)).state()[0] == "set up"
    with_rule = files(scratch)
    init([host, *flags])
    init([host, *flags, "--allow-show"])
    assert files(scratch) == with_rule
    init([host, *flags, "--remove"])
    assert files(scratch) == before


def test_the_users_own_rules_stay(settings):
    init(["claude-code", "--allow-show"])
    settings.write_bytes(settings.read_bytes().replace(b'"Bash(ls:*)"', b'"Bash(ls:*)", "Read"'))
    init(["claude-code", "--remove"])
    assert allowed(settings) == ["Bash(ls:*)", "Read"]
    settings.write_text(json.dumps({"permissions": {"allow": [RULE]}}))
    init(["claude-code", "--allow-show"])
    init(["claude-code", "--remove"])
    assert allowed(settings) == [RULE]


def test_one_that_the_user_took_out_is_not_missed_or_put_back(scratch, settings):
    init(["claude-code", "--allow-show"])
    init(["codex", "--allow-show"])
    settings.write_bytes(settings.read_bytes().replace(RULE.encode(), b"Read"))
    (scratch.home / ".codex/rules/boundrun.rules").unlink()
    for host in ("claude-code", "codex"):
        assert target(host).state()[0] == "set up"
        init([host])
        assert target(host).could_allow_show


@pytest.mark.parametrize(("answer", "is_added"), [(b"Y\n", True), (b"\n", False), (b"\x04", False)])
def test_a_terminal_is_asked_once_for_all_hosts(scratch, settings, answer, is_added):
    init(["codex"])
    with on_terminal("init", "--all") as terminal:
        terminal.read_until(b"[y/N]")
        terminal.type(answer)
        assert terminal.finish().count(b"[y/N]") == 1
    assert (RULE in allowed(settings)) == (scratch.home / ".codex/rules").exists() == is_added


def test_a_script_is_not_asked(settings):
    assert "--allow-show" in boundrun("init", "claude-code", input="y\n").stdout
    with on_terminal("init", "claude-code", "--no-allow-show") as terminal:
        assert b"[y/N]" not in terminal.finish()
    assert RULE not in allowed(settings)


def test_where_there_is_no_such_rule_it_says_so():
    assert "No rule for `boundrun show` alone" in boundrun("init", "gemini", "--project", "--allow-show").stdout
