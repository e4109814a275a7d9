"""`boundrun init --all` does for each host that it finds what `boundrun init HOST` does."""

import json
import shutil

import pytest
from setup.test_init import init, tree, write

from boundrun.hosts import HOSTS
from support import as_json, boundrun


@pytest.fixture(autouse=True)
def tools(scratch, monkeypatch):
    """The only folder on PATH."""
    (folder := scratch.tmp / "tools").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def some(scratch, tools):
    """Three hosts are on PATH, and one has only its settings."""
    for program in ("opencode", "kilocode", "cursor"):
        write(tools / program, "#!/bin/sh\n", 0o755)
    write(scratch.home / ".gemini/settings.json", '{"theme": "dark"}')


def done_by(report):
    return [each["host"] for each in report["hosts"]]


@pytest.mark.usefixtures("some")
@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_dry_run_init_init_again_and_remove(scratch, scope):
    found = ["gemini", "opencode", "kilo", *["cursor"] * bool(scope)]
    before = tree(scratch.home, scratch.work)
    planned = as_json("init", "--all", *scope, "--dry-run", "--json")
    assert planned["hosts"][0]["changes"] == as_json("init", "gemini", *scope, "--dry-run", "--json")["changes"]
    assert tree(scratch.home, scratch.work) == before

    made = as_json("init", "--all", *scope, "--json")
    assert [each["changes"] for each in made["hosts"]] == [each["changes"] for each in planned["hosts"]]
    assert done_by(made) == found and {*found, *made["skipped"]} == {*HOSTS} and made["failed"] == {}
    states = {row["host"]: row["project" if scope else "user"] for row in as_json("init", "--json")["hosts"]}
    assert [host for host, state in states.items() if state == "set up"] == found

    assert init("--all", *scope).count("nothing changed") == len(found)
    assert done_by(as_json("init", "--all", *scope, "--remove", "--json")) == found
    assert tree(scratch.home, scratch.work) == before


@pytest.mark.usefixtures("some")
def test_it_says_what_it_found_and_skipped_and_warns_once():
    said = init("--all")
    assert "\nkilo:\n" in said and "Set up in kilo for this user" in said
    assert "Skipped claude-code, codex, pi, copilot: not found." in said
    assert "Skipped cursor, agents: only with --project." in said
    assert said.count("redact") == 1


@pytest.mark.parametrize("flags", [[], ["--remove"], ["--project"], ["--project", "--remove"]])
def test_with_no_host_nothing_is_written(scratch, flags):
    assert "Nothing changed." in init("--all", *flags)
    assert tree(scratch.home, scratch.work) == {}


def test_a_set_up_whose_client_is_not_found_is_mended_and_removed(scratch):
    init("agents", "--project")
    init("pi", "--project")
    shutil.rmtree(scratch.home / ".pi")
    assert done_by(as_json("init", "--all", "--project", "--json")) == ["pi", "agents"]
    assert list(scratch.home.glob(".pi/agent/boundrun/*/hook"))
    init("--all", "--project", "--remove")
    assert not [path for path in tree(scratch.home, scratch.work) if path.is_file()]


@pytest.mark.usefixtures("some")
def test_a_host_that_fails_is_left_alone_and_the_others_are_set_up(scratch):
    write(scratch.home / ".gemini/settings.json", "{oops")
    before = tree(scratch.home / ".gemini")
    done = boundrun("init", "--all", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, done_by(report), [*report["failed"]]) == (2, ["opencode", "kilo"], ["gemini"])
    assert done.stderr.startswith("[boundrun] gemini: ~/.gemini/settings.json") and done.stderr.count("\n") == 1
    assert tree(scratch.home / ".gemini") == before
    assert done_by(as_json("init", "--all", "--remove", "--json")) == ["opencode", "kilo"]


def test_a_host_beside_it_is_a_mistake(scratch):
    done = boundrun("init", "codex", "--all")
    assert (done.returncode, tree(scratch.home)) == (2, {}) and "not both" in done.stderr
