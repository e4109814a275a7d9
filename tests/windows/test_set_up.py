"""`init` on Windows, and its route in a real bash. Under Wine that cannot fork, so the scripts use only built-ins."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from boundrun.base.shell import quoted
from boundrun.capture import Channel
from boundrun.hosts import HOSTS
from boundrun.wrap.channel import received, send
from support import DEADLINE_S, as_json, python

PLACES = (Path(sys.base_prefix, "Library/usr/bin/bash.exe"), Path("C:/Program Files/Git/bin/bash.exe"))
FAILS = (
    'for ((n = 0; n < 900; n++)); do echo "case $n of the checkout suite passed"; done; echo "error: it broke"; false'
)
AGENT = {"AI_AGENT": "test_agent", "CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "one"}


@pytest.fixture
def bash(monkeypatch):
    path = next(filter(Path.exists, PLACES), None) or pytest.skip("needs Git Bash")
    monkeypatch.setenv("CLAUDE_CODE_GIT_BASH_PATH", str(path))
    return path


@pytest.fixture
def settings(bash, cli, scratch, monkeypatch):
    folder = scratch.home / "Jo Doe's"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder))
    done = cli("init", "claude-code")
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "settings.json").read_text())


def in_bash(bash, script, env, given=b""):
    """With one file for both streams, as the client does. Wine's warning from bash is left out."""
    with open("call.output", "w+b") as file:
        options = {"input": given, "stdout": file, "stderr": file, "timeout": DEADLINE_S}
        status = subprocess.run([bash, "-c", script], env={**os.environ, **env}, **options).returncode
        file.seek(0)
        return status, file.read().decode().rpartition("problems.html\n\n")[2]


def call(bash, settings, command, ending="pwd -P >| cwd", **env):
    script = f"true && eval {quoted(command)} < /dev/null && {ending}"
    return in_bash(bash, script, {**settings["env"], **AGENT, **env})


def test_a_failing_call_is_summarised(bash, settings, cli):
    assert list(settings["env"]) == ["BASH_ENV"]
    status, sent = call(bash, settings, FAILS, "{ case ${PWD-} in /?) false;; esac && pwd -PW >| cwd; }")
    assert status == 1
    assert "error: it broke\n[boundrun] exit 1" in sent and len(sent) < 8000
    assert cli("show", "--raw").stdout.count("passed\n") == 900


@pytest.mark.parametrize("ending", ["pwd -P >| cwd", "true && : pwd -P"], ids=["wrapped", "unknown shape"])
def test_a_call_has_its_own_text_and_variables(bash, settings, ending):
    Path("words").write_bytes(b'echo "$URL [$MSYS_NO_PATHCONV] ${MSYS2_ENV_CONV_EXCL-}${BASH_ENV-}${_BR_SCRIPT-}."')
    _, sent = call(bash, settings, ". ./words; echo /usr/x '*' é", ending, URL="/api/v1", MSYS_NO_PATHCONV="a b")
    assert sent == "/api/v1 [a b] .\n/usr/x * é\n"
    assert (ending == "pwd -P >| cwd") == Path("cwd").exists()


def test_a_call_runs_when_boundrun_is_broken(bash, settings):
    file = Path(settings["env"]["BASH_ENV"])
    file.write_bytes(file.read_bytes().replace(b"from boundrun.", b"from gone."))
    status, sent = call(bash, settings, FAILS)
    assert (status, sent.count("passed\n")) == (1, 900)


def test_the_status_line_is_started_by_its_command(bash, settings):
    usage = {"context_window_size": 200_000, "used_percentage": 25, "current_usage": {"input_tokens": 50_000}}
    payload = json.dumps({"session_id": "one", "context_window": usage}).encode()
    status, shown = in_bash(bash, settings["statusLine"]["command"], settings["env"], payload)
    assert (status, "25%" in shown) == (0, True), shown


def test_init_is_undone_byte_for_byte_and_keeps_the_users_start_up_file(bash, cli, scratch):
    file = scratch.work / ".claude" / "settings.local.json"
    file.parent.mkdir()
    file.write_bytes(before := b'\xef\xbb\xbf{\r\n  "env": {"BASH_ENV": "C:/mine.sh"}\r\n}\r\n')
    assert "put this line at its top" in cli("init", "claude-code", "--project").stdout
    assert b'"BASH_ENV": "C:/mine.sh"' in file.read_bytes() and b"hooks" in file.read_bytes()
    assert "Already set up" in cli("init", "claude-code", "--project").stdout
    cli("init", "claude-code", "--project", "--remove")
    assert file.read_bytes() == before
    assert list(scratch.home.iterdir()) == []


def test_without_git_bash_nothing_is_set_up(cli, scratch):
    done = cli("init", "claude-code", env={"PATH": ""})
    assert (done.returncode, "only with Git Bash" in done.stderr) == (2, True)
    assert list(scratch.home.iterdir()) == []


def test_the_other_hosts_get_instructions(cli, scratch):
    routes = {row["host"]: row["route"] for row in as_json("init", "--json")["hosts"]}
    assert routes == dict.fromkeys(HOSTS, "instructions") | {"claude-code": "shell start-up file"}
    assert "function br { boundrun '--' @args }" in cli("init", "gemini").stdout
    assert "boundrun -- npm test" in (scratch.home / ".gemini" / "GEMINI.md").read_text()
    assert "ok       gemini (user): has the instruction block" in cli("doctor", "gemini").stdout
    cli("init", "gemini", "--remove")
    assert list(scratch.home.iterdir()) == []


@pytest.mark.parametrize("lines_read", [1, 200_000])
def test_a_tap_passes_bytes_on_and_stores_them_all_even_if_its_reader_leaves(lines_read):
    channel = Channel()
    send(channel, "call", "claude-code", "one", [["npm", "test"]])
    Path("output").write_bytes(output := b"line\r\n" * 200_000)
    tap = [*python("from boundrun.wrap.tap import main; main()"), channel.name.strip("'"), "0"]
    with (
        subprocess.Popen(
            python("import os; os.write(1, open('output', 'rb').read())"), stdout=subprocess.PIPE
        ) as first,
        subprocess.Popen(tap, stdin=first.stdout, stdout=subprocess.PIPE) as second,
    ):
        assert second.stdout.read(6 * lines_read) == output[: 6 * lines_read]
        second.stdout.close()
    _, (_, _, record, _), closed = received(channel)
    assert (second.returncode, closed[0]) == (0, "closed")
    assert Path(record["log"]).read_bytes() == output
