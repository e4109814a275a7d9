"""Copilot CLI's set-up: the switches for its extension, the upgrade from instructions, and what its hook reads."""

import json

import pytest
from setup.test_init import init, tree, write

from boundrun.hosts.copilot import CUT, hooks
from boundrun.setup.instructions import INSTRUCTIONS
from boundrun.setup.sample import ERROR, OUTPUT
from support import as_json, boundrun

BLOCK = f"<!-- boundrun:start -->\n{INSTRUCTIONS}<!-- boundrun:end -->\n"
OURS = {"enabledFeatureFlags": {"EXTENSIONS": True}, "extensions": {"mode": "load_only"}}
NOT_WATCHED = "pipes are not watched"


@pytest.fixture(autouse=True)
def no_client(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")


@pytest.fixture
def settings(scratch):
    return scratch.home / ".copilot/settings.json"


def findings():
    return "\n".join(f"{each['message']} => {each['remedy']}" for each in json.loads(doctor().stdout)["checks"])


def doctor():
    return boundrun("doctor", "copilot", "--json")


def test_the_switches_are_announced_and_go_from_a_file_that_was_edited_since(settings):
    write(settings, '{"enabledFeatureFlags": {"OTHER": true}}')
    assert "experimental support for extensions is turned on" in init("copilot")
    assert json.loads(settings.read_text()) == OURS | {"enabledFeatureFlags": {"OTHER": True, "EXTENSIONS": True}}
    assert NOT_WATCHED not in findings()
    settings.write_text(settings.read_text().replace("load_only", "load_and_augment"))
    assert "nothing changed" in init("copilot")
    init("copilot", "--remove")
    assert json.loads(settings.read_text()) == {
        "enabledFeatureFlags": {"OTHER": True},
        "extensions": {"mode": "load_and_augment"},
    }


@pytest.mark.parametrize(
    ("own", "remedy"),
    [
        (OURS, None),
        ({"experimental": True}, None),
        ({"experimental": False}, "EXTENSIONS` to true"),
        ({"experimental": True, "enabledFeatureFlags": {"EXTENSIONS": False}}, "EXTENSIONS` to true"),
        ({"experimental": True, "extensions": {"mode": "disabled"}}, "to `load_only`"),
        ({"experimental": True, "extensions": {"disabledExtensions": ["user:boundrun"]}}, "disabledExtensions"),
    ],
)
def test_the_users_own_choice_stands(scratch, settings, own, remedy):
    write(settings, json.dumps(own))
    before = tree(scratch.home)
    assert {row["user"] for row in as_json("init", "--json")["hosts"]} == {"not set up", None}
    assert (NOT_WATCHED in init("copilot").lower()) == bool(remedy)
    assert json.loads(settings.read_text()) == own
    found = findings()
    assert (NOT_WATCHED in found) == bool(remedy) and (remedy or "") in found
    init("copilot", "--remove")
    assert tree(scratch.home) == before


def test_a_project_leaves_the_users_settings_alone_and_says_what_pipes_need(settings):
    assert NOT_WATCHED in init("copilot", "--project").lower()
    assert not settings.exists()


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_earlier_instructions_stay_only_where_an_editor_reads_them(scratch, scope):
    file = write((scratch.work / ".github" if scope else scratch.home / ".copilot") / "copilot-instructions.md", "")
    file.write_text(f"Mine.\n\n{BLOCK}")
    assert f"run `{' '.join(['boundrun init copilot', *scope])}`" in findings()
    init("copilot", *scope)
    assert file.read_text() == "Mine.\n" + f"\n{BLOCK}" * bool(scope)
    assert "another installation" not in findings()
    init("copilot", *scope, "--remove")
    assert file.read_text() == "Mine.\n"


def test_doctor_names_hooks_that_are_off_and_an_approval_for_all_of_boundrun(scratch):
    init("copilot")
    approvals = [{"kind": "commands", "commandIdentifiers": ["npm test", "boundrun"]}, {"kind": "write"}]
    saved = {"locations": {"/a": {"tool_approvals": approvals}}}
    write(scratch.home / ".copilot/permissions-config.json", json.dumps(saved))
    write(scratch.work / ".github/copilot/settings.json", '{"disableAllHooks": true}')
    found = findings()
    assert "turns hooks off" in found and found.count("any command runs behind boundrun") == 1


def reply_to(output):
    return boundrun("hook", input=json.dumps(hooks.sample("npm test", output, 1, "/"))).stdout


@pytest.mark.parametrize(("name", "is_read"), [("1-copilot-tool-output-a.txt", True), ("private.txt", False)])
def test_no_file_but_the_clients_copy_is_read(scratch, name, is_read):
    path = write(scratch.tmp / name, OUTPUT)
    (link := scratch.tmp / "2-copilot-tool-output-b.txt").symlink_to(path)
    assert (ERROR in reply_to(f"Output too large to read at once (1 KB). Saved to: {path}\nmore\n")) == is_read
    assert reply_to(f"Output too large to read at once (1 KB). Saved to: {link}\nmore\n") == ""


@pytest.mark.parametrize("failed", [True, False])
def test_savings_are_reckoned_against_the_preview(failed):
    assert [CUT.delivered(failed, size, 10) for size in (20_480, 20_481)] == [20_480, CUT.preview]


def test_a_compaction_makes_read_give_the_whole_file_again(scratch):
    write(scratch.work / "a.txt", text := "a line\n" * 100)

    def is_whole():
        return text in boundrun("read", "a.txt", env={"COPILOT_AGENT_SESSION_ID": "s"}).stdout

    assert is_whole() and not is_whole()
    boundrun("hook", "copilot", input=json.dumps({"hook_event_name": "PreCompact", "session_id": "s"}))
    assert is_whole()


@pytest.mark.parametrize(("readable", "said"), [([], "from running"), (["/"], "from keeping its logs")])
def test_doctor_names_what_the_sandbox_must_let_through(scratch, settings, readable, said):
    policy = {"filesystem": {"readonlyPaths": readable}}
    write(settings, json.dumps({"sandbox": {"enabled": True, "userPolicy": policy}}))
    init("copilot")
    found = findings()
    assert said in found and f"{scratch.state} to `readwritePaths`" in found
