"""`init` and `doctor` name the least version of the client, and say when the installed one is older."""

import pytest
from wrap.routes import program

from boundrun.hosts import host_called
from support import as_json, boundrun


@pytest.fixture(autouse=True)
def tools(scratch, monkeypatch):
    program(scratch.tmp / "boundrun", "")
    monkeypatch.setenv("PATH", f"{scratch.tmp}:/usr/bin:/bin")


@pytest.mark.parametrize(
    ("host", "least", "old", "new"),
    [
        ("claude-code", "2.1.120", "2.1.99 (Claude Code)", "2.1.120 (Claude Code)"),
        ("codex", "0.167.0", "codex-cli 0.98.0", "codex-cli 0.167.0-alpha.2"),
        ("gemini", "0.31.0", "0.30.1", "1.0.0"),
        ("kilo", "7.0.33", "1.0.25", "7.7.7"),
        ("pi", "0.99.0", "0.87.1", "1.11.0"),
        ("copilot", "1.0.75", "GitHub Copilot CLI 1.0.73.", "GitHub Copilot CLI 1.0.102."),
    ],
)
def test_an_old_client_is_a_problem_and_a_new_one_is_not(scratch, host, least, old, new):
    client = scratch.tmp / host_called(host).programs[0]
    program(client, f"echo '{old}'")
    said = boundrun("init", host).stdout
    assert f"{least} or later is needed, but" in said and "upgrade" in said
    done = boundrun("doctor", host)
    assert done.returncode == 1 and f"{least} or later is needed, but" in done.stdout
    program(client, f"echo '{new}'")
    done = boundrun("doctor", host)
    assert done.returncode == 0 and f"{least} or later is needed, and" in done.stdout


@pytest.mark.parametrize("body", [None, "echo 0.1.0; exit 1", "echo codex-cli 0.0.0", r"printf '\377'"])
def test_without_a_version_the_least_is_still_named(scratch, body):
    if body:
        program(scratch.tmp / "codex", body)
    assert "0.167.0 or later is needed;" in as_json("init", "codex", "--json")["notes"][0]
    done = boundrun("doctor", "codex")
    assert done.returncode == 0 and "0.167.0 or later is needed;" in done.stdout


def test_asking_leaves_nothing_in_the_users_folders(scratch):
    program(scratch.tmp / "codex", 'mkdir -p "${CODEX_HOME:-$HOME/.codex}/tmp" here; echo 0.170.0')
    assert "0.170.0 is installed" in boundrun("init", "codex", "--dry-run").stdout
    assert [*scratch.home.iterdir(), *scratch.work.iterdir()] == []
