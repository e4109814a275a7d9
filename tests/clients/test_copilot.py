"""What is special to Copilot CLI: commands that outlast their call, its copy of a cut result, and the extension."""

import json
import os
import re
import shutil
import sys

import pytest

from clients.checks import LEFT_OUT, assert_raw, assert_summarised, has_line, reopen
from clients.drivers import Shell
from clients.mock_model import Call
from clients.test_pipes import assert_noted
from clients.user import FAILING_LINE

pytestmark = pytest.mark.parametrize("host", ["copilot"])


def view_the_copy(sent):
    path = re.search(r"also in (.+)", sent["read"])[1]
    return Call("view", {"path": path, "view_range": [FAILING_LINE // 2, FAILING_LINE // 2 + 10]})


def test_a_later_read_is_summarised_and_the_clients_copy_and_masks_stay(client):
    secret = "ghp_" + "a1" * 18
    (client.user.project / "error.txt").write_text(f"Error: cannot log in with {secret}\n")
    client.user.add_script("leak", "node suite.js; cat error.txt; exit 3")
    client.configure(allow=["npm test", "npm run"])
    client.init()
    sent = client.converse(
        {
            "start": Shell("npm test", {"mode": "async", "shellId": "suite"}),
            "read": Call("read_bash", {"shellId": "suite", "delay": 120}),
            "copy": view_the_copy,
            "leak": Shell("npm run leak"),
        }
    )
    assert_summarised(sent["read"])
    assert sent["read"].endswith("<shellId: suite completed with exit code 3>")
    assert LEFT_OUT in sent["copy"]
    assert "[boundrun] exit 3" in sent["leak"] and "log in with ***" in sent["leak"] and secret not in sent["leak"]
    assert "npm test" in client.user.run("boundrun", "list")


@pytest.mark.parametrize("is_honoured", [True, False])
def test_the_shell_is_as_without_the_extension(client, is_honoured):
    (own := client.user.home / "own.sh").write_text('TIMES_READ="${TIMES_READ-}x"; export TIMES_READ')
    client.configure(bashEnv=is_honoured)
    state = 'echo "$0 $# $- $SHLVL [${TIMES_READ-}] [${BASH_ENV-}] ${ZDOTDIR-}"; set | grep -i ^_br; no-such-command'
    script = {"plain": Shell(state), "piped": Shell(f"{state}; node -p 1 | tail -1")}
    before = client.converse(script, env={"BASH_ENV": str(own)})
    client.init()
    after = client.converse({**script, "test": Shell("npm test | tail -1")}, env={"BASH_ENV": str(own)})
    assert f"[{'x' * is_honoured}] [" in before["plain"] and "line 1: no-such-command" in before["plain"]
    for step in script:
        assert sorted(after[step].splitlines()) == sorted(before[step].splitlines())  # it reads two pipes
    assert_noted(after["test"])


def test_a_projects_set_up_works_alone(client):
    client.configure(experimental=True)
    (client.user.home / ".copilot/config.json").write_text(json.dumps({"trustedFolders": [str(client.user.project)]}))
    client.init("--project")
    script = {"test": Shell("npm test"), "piped": Shell("npm test | tail -1; echo end")}
    sent = client.converse(script, env={"GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS": "true"})
    assert_summarised(sent["test"])
    assert_noted(sent["piped"])
    assert has_line(sent["piped"], "end")


def test_in_the_sandbox_commands_run_as_ever_until_the_remedy_lets_boundrun_in(client):
    user = client.user
    user.env["PATH"] += ":/usr/sbin"
    tools = [shutil.which(name, path=user.env["PATH"]) for name in ("bwrap", "slirp4netns", "iptables")]
    if not all(tools) or not os.access("/dev/net/tun", os.W_OK):
        pytest.skip("its sandbox needs bubblewrap, slirp4netns, iptables and /dev/net/tun")
    client.configure(sandbox={"enabled": True})
    if "Cannot start sandboxed" in (probe := client.converse({"true": Shell("true")})["true"]):
        pytest.skip(probe)
    lists = re.findall(r"(?:add|and) (/.*?) to `(\w+Paths)`", client.init())
    assert_raw(client.converse({"test": Shell("npm test")})["test"])

    paths = {key: listed.split(", ") for listed, key in lists}
    paths["readonlyPaths"].append(sys.prefix)  # this user's packages are those of the tests
    os.makedirs(*paths["readwritePaths"], exist_ok=True)
    settings = json.loads((file := user.home / client.settings_file).read_text())
    file.write_text(json.dumps(settings | {"sandbox": {"enabled": True, "userPolicy": {"filesystem": paths}}}))
    assert "sandbox" not in user.run("boundrun", "doctor", "copilot")
    script = {"test": Shell("npm test"), "show": reopen("test"), "piped": Shell("npm test | tail -1")}
    sent = client.converse(script | {"write": Shell("touch ~/outside")})
    assert_summarised(sent["test"])
    assert_noted(sent["piped"])
    assert LEFT_OUT in sent["show"] and not (user.home / "outside").exists()
