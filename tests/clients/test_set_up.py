"""`boundrun init HOST` keeps the user's rules, can be undone, and never takes the client's commands down."""

import shlex
import shutil

import pytest

from clients.checks import LEFT_OUT, assert_raw, assert_summarised, reopen
from clients.drivers import ONE_OF_EACH_ROUTE, PROGRAMS, Shell


def files_in(folder):
    return {path: (path.read_bytes(), path.stat().st_mode) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.usefixtures("sandbox")
def test_permission_rules_decide_as_before(client):
    for name in ("allowed", "denied", "stop"):
        client.user.add_script(name, f"node suite.js; touch {name}.ran; exit 3")
    client.configure(allow=["npm run allowed"], deny=["npm run denied"])
    client.init()
    sent = client.converse(
        {
            "allowed": Shell("npm run allowed"),
            "denied": Shell("npm run denied"),
            "unlisted": Shell("npm stop"),  # Copilot CLI allows all of `npm run` or none
            "wrapped by the model": Shell("boundrun -- npm stop"),
        }
    )
    assert [path.name for path in client.user.project.glob("*.ran")] == ["allowed.ran"]
    assert_summarised(sent["allowed"])
    assert "suite passed" not in sent["denied"]


def test_remove_gives_back_the_settings_and_the_raw_output(client):
    client.configure()
    before = files_in(client.user.home)
    client.init()
    assert files_in(client.user.home) != before
    client.init("--remove")
    assert files_in(client.user.home) == before
    assert_raw(client.converse({"test": Shell("npm test")})["test"])


@pytest.mark.parametrize("host", ONE_OF_EACH_ROUTE)
def test_commands_still_run_when_the_interpreter_is_gone(client):
    client.configure()
    client.init()
    shutil.rmtree(client.user.installation)
    assert_raw(client.converse({"test": Shell("npm test")})["test"])


@pytest.mark.parametrize("host", ONE_OF_EACH_ROUTE)
class TestAHomeWithASpaceAndAQuote:
    @pytest.fixture
    def home(self, scratch):
        return scratch.home / "the user's home"

    def test_the_route_works_and_can_be_removed(self, client):
        client.configure()
        settings = [client.user.home / client.settings_file, client.user.home / ".profile"]
        before = [path.read_bytes() for path in settings]
        client.init()
        sent = client.converse({"test": Shell("npm test"), "show": reopen("test")})
        assert_summarised(sent["test"])
        assert LEFT_OUT in sent["show"]
        client.init("--remove")
        assert [path.read_bytes() for path in settings] == before


@pytest.mark.parametrize("host", ["opencode-2", "kilo", "pi"])
def test_init_all_finds_the_client_and_doctor_is_content(client):
    """Asking for its version leaves nothing behind."""
    user, words = client.user, [*client.interpreter, PROGRAMS / client.program]
    (program := user.home / ".local/bin" / client.host).write_text(
        f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n'
    )
    program.chmod(0o755)
    before = {*user.home.rglob("*")}
    assert "is installed" in user.run("boundrun", "init", "--all", "--dry-run")
    assert {*user.home.rglob("*")} == before
    assert f"Set up in {client.host} " in user.run("boundrun", "init", "--all")
    assert "is installed" in user.run("boundrun", "doctor", client.host)
