"""What only Codex has: code mode, polling of a command that is still running, and its sandbox."""

import re

import pytest

from clients.checks import LEFT_OUT, assert_summarised, has_line, reopen
from clients.drivers import Shell
from clients.user import ERROR, LINES, STATUS
from support import until_exists

pytestmark = pytest.mark.parametrize("host", ["codex"])
USUAL_WAIT = {"yield_time_ms": 10_000}


def poll(client, step):
    def follow(sent):
        session = int(re.search(r"session ID (\d+)", sent[step])[1])
        return client.tool_call("write_stdin", {"session_id": session, "chars": "", "yield_time_ms": 30_000})

    return follow


def test_code_mode_gets_the_summary(client):
    client.configure(code_mode=True)
    client.init()
    sent = client.converse(
        {"test": Shell("npm test"), "show": reopen("test"), "count": Shell("npm test | grep -c passed")}
    )
    assert_summarised(sent["test"])
    assert f'"exit_code":{STATUS}' in sent["test"]
    assert LEFT_OUT in sent["show"]
    assert f'"output":"{LINES - 1}\\n[boundrun] `npm test`' in sent["count"]


def test_a_server_shows_its_output_at_the_first_poll(client):
    client.user.add_script("dev", f"echo listening on port $((4000 + 321)); {until_exists('stop')}; echo closed")
    client.configure()
    client.init()
    sent = client.converse(
        {"start": Shell("npm run dev", USUAL_WAIT), "stop": Shell("touch stop"), "poll": poll(client, "start")}
    )
    assert has_line(sent["start"], "listening on port 4321")
    assert has_line(sent["poll"], "closed")
    assert "[boundrun]" not in sent["start"] + sent["poll"]


def test_a_slow_suite_is_not_silent_and_ends_in_a_summary(client):
    client.user.add_script("test", f"node suite.js; {until_exists('stop')}; exit {STATUS}")
    client.configure()
    client.init()
    sent = client.converse(
        {"start": Shell("npm test", USUAL_WAIT), "stop": Shell("touch stop"), "poll": poll(client, "start")}
    )
    assert "[boundrun]" in sent["start"] and ERROR in sent["poll"]
    assert_summarised(sent["start"] + sent["poll"])


@pytest.mark.usefixtures("sandbox")
def test_the_summary_and_show_work_in_the_sandbox(client):
    # The scratch home is under /tmp, which this sandbox would otherwise leave open.
    client.configure(sandbox_mode="workspace-write", sandbox_workspace_write={"exclude_slash_tmp": True})
    client.init()
    sent = client.converse(
        {
            "test": Shell("npm test"),
            "show": reopen("test"),
            "count": Shell("npm test | grep -c passed"),
            "write": Shell("touch ~/outside"),
        }
    )
    assert "Read-only file system" in sent["write"]
    assert_summarised(sent["test"])
    assert LEFT_OUT in sent["show"]
    assert has_line(sent["count"], str(LINES - 1))
