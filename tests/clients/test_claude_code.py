"""What only Claude Code has: a lasting folder, background calls, timeouts that move a call there, and its sandbox."""

import re

import pytest

from clients.checks import LEFT_OUT, assert_summarised, has_line, reopen
from clients.drivers import Shell
from clients.mock_model import Call
from clients.user import LINES
from support import until_exists

pytestmark = pytest.mark.parametrize("host", ["claude-code"])


def output_file(result):
    return re.search(r"/\S+\.output", result)[0]


def read_output_of(step):
    return lambda sent: Call("Read", {"file_path": output_file(sent[step])})


def test_cd_lasts_into_the_next_call(client):
    client.configure()
    client.init()
    sent = client.converse({"cd": Shell("cd src && npm test || true"), "pwd": Shell("pwd")})
    assert "[boundrun] exit 0" in sent["cd"]
    assert has_line(sent["pwd"], str(client.user.project / "src"))


def test_a_background_server_shows_its_output_while_it_runs(client):
    client.user.add_script("dev", f"echo listening on port $((4000 + 321)); touch up; {until_exists('stop')}")
    client.configure()
    client.init()
    sent = client.converse(
        {
            "start": Shell("npm run --silent dev", {"run_in_background": True}),
            "wait": Shell(until_exists("up")),
            "read": read_output_of("start"),
            "stop": Shell("touch stop"),
        }
    )
    assert "listening on port 4321" in sent["read"]
    assert "[boundrun]" not in sent["read"]


def test_a_background_suite_is_left_whole(client):
    client.configure()
    client.init()
    sent = client.converse(
        {
            "start": Shell("npm test; touch ended", {"run_in_background": True}),
            "wait": Shell(f"{until_exists('ended')}; sleep 1"),
            "count": lambda sent: Shell(f"grep -c 'suite passed' {output_file(sent['start'])}"),
        }
    )
    assert has_line(sent["count"], str(LINES - 1))


def test_a_call_that_reaches_its_timeout_goes_on_and_shows_its_output_so_far(client):
    client.user.add_script("slow", f"echo step $((4000 + 321)); touch up; {until_exists('stop')}; touch ended")
    client.configure()
    client.init()
    sent = client.converse(
        {
            "slow": Shell("npm run --silent slow", {"timeout": 3000}),
            "wait": Shell(f"{until_exists('up')}; sleep 1"),
            "read": read_output_of("slow"),
            "stop": Shell(f"touch stop; {until_exists('ended')}"),
        }
    )
    assert "background" in sent["slow"]
    assert "step 4321" in sent["read"]
    assert (client.user.project / "ended").exists()


@pytest.mark.usefixtures("sandbox")
def test_the_summary_and_show_work_in_the_sandbox(client):
    client.configure(sandbox={"enabled": True, "allowUnsandboxedCommands": False})
    client.init()
    sent = client.converse({"test": Shell("npm test"), "show": reopen("test"), "write": Shell("touch ~/outside")})
    assert "Read-only file system" in sent["write"]
    assert_summarised(sent["test"])
    assert LEFT_OUT in sent["show"]


def test_a_linked_work_tree_has_the_main_ones_set_up(client):
    user = client.user
    client.configure()
    user.run("git", "add", ".")
    user.run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Start")
    user.run("git", "worktree", "add", user.home / "tree")
    client.init("--project")
    user.project = user.home / "tree"
    assert_summarised(client.converse({"test": Shell("npm test")})["test"])
    assert "claude-code (project): a failing sample came through" in user.run("boundrun", "doctor", "claude-code")
