"""What the model is sent when it pipes a command itself."""

import shutil

import pytest

from clients.checks import LEFT_OUT, assert_summarised, has_line, reopen
from clients.drivers import CLIENTS, ONE_OF_EACH_ROUTE, Shell
from clients.user import ERROR, LINES, STATUS

LAST = f"case {LINES} of the checkout suite passed"
SHELLS = [(host, shell) for host in CLIENTS for shell in ("bash", "zsh") if shell in CLIENTS[host].shells]


def assert_noted(result):
    note = result[result.index("[boundrun] `npm test`") :]
    assert f"ended with exit {STATUS}" in note and ERROR in note and "boundrun show" in note
    assert result.count("[boundrun] `") == 1 and len(note) < 2100


@pytest.mark.parametrize(("host", "shell"), SHELLS)
def test_the_pipe_is_watched_and_never_changed(client, shell):
    # Not `node | grep`: node makes the pipe that it shares by 2>&1 non-blocking, and grep fails when that is full.
    client.user.add_script("green", f"seq -f 'case %g of the checkout suite passed' {LINES}")
    client.user.add_script("serve", "while echo GET /; do sleep 0.1; done")
    client.use_shell(shutil.which(shell) or pytest.skip(f"needs {shell}"))
    client.configure()
    client.init()
    script = {
        "tail": Shell('npm test 2>&1 | tail -5; echo "status=$? zsh=${ZSH_VERSION:+yes}"'),
        "show": reopen("tail"),
        "grep": Shell("(cd src && npm test 2>&1 | grep FAIL | head -20)"),
        "file": Shell("npm test 2>&1 | tail -2 > last.txt"),
        "passing": Shell("npm run green 2>&1 | tail -3"),
        "content": Shell("cat notes.txt | tail -3"),
        "yes": Shell("yes | head -2"),
        "server": Shell("npm run --silent serve | head -2"),
        "long": Shell("npm test 2>&1 | grep -v Assertion"),
        "whole": Shell("./node_modules/none 2>&- || node suite.js"),
    }
    if client.allows_substitution:
        script["variable"] = Shell('n=$(npm test | grep -c passed); echo "[$n]"')
    sent = client.converse(script)
    for step in ("tail", "grep", "file", "long"):
        assert_noted(sent[step])
    assert sent["tail"].count("suite passed") == 5 + sent["tail"].partition("left out")[2].count("suite passed")
    assert has_line(sent["tail"], f"status=0 zsh={'yes' * (shell == 'zsh')}")
    assert LEFT_OUT in sent["show"]
    assert (client.user.project / "last.txt").read_text() == f"{LAST.replace(str(LINES), str(LINES - 1))}\n{LAST}\n"
    assert LAST in sent["passing"] and has_line(sent["yes"], "y")
    assert not any("[boundrun]" in sent[step] for step in ("passing", "content", "yes"))
    assert has_line(sent["server"], "GET /") and "cut short" in sent["server"]
    assert_summarised(sent["whole"])
    if client.allows_substitution:
        assert has_line(sent["variable"], f"[{LINES - 1}]") and "[boundrun]" not in sent["variable"]


@pytest.mark.parametrize(("host", "shell"), [one for one in SHELLS if one[0] in ONE_OF_EACH_ROUTE or one[1] == "zsh"])
def test_a_denied_command_is_denied_in_a_pipeline_too(client, shell):
    client.user.add_script("deploy", "touch deployed")
    client.use_shell(shutil.which(shell) or pytest.skip(f"needs {shell}"))
    client.configure(allow=["npm", "tail"], deny=["npm run deploy"])
    client.init()
    sent = client.converse({"denied": Shell("npm run deploy | tail -1"), "allowed": Shell("npm test | tail -1")})
    assert not (client.user.project / "deployed").exists() and "[boundrun]" not in sent["denied"]
    assert_noted(sent["allowed"])


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize(("host", "mode"), [("codex", "workspace-write"), ("codex", "read-only"), ("claude-code", "")])
def test_the_note_comes_in_a_sandbox(client, mode):
    settings = {"sandbox_mode": mode, "sandbox_workspace_write": {"exclude_slash_tmp": True}}
    client.configure(**(settings if mode else {"sandbox": {"enabled": True}}))
    client.init()
    sent = client.converse({"tail": Shell("npm test 2>&1 | tail -1"), "write": Shell("touch ~/outside")})
    assert not (client.user.home / "outside").exists()
    assert LAST in sent["tail"] and f"exit {STATUS}" in sent["tail"] and ERROR in sent["tail"]
    assert ("boundrun show" in sent["tail"]) == (mode != "read-only")
