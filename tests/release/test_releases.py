"""What users stored, set up and programmed with a release still works. The folders here hold each release's files."""

import inspect
import json
import re
import sys

import pytest
from release.user import CONVERSATION, EXAMPLES, HERE, HOSTS, PROJECT_ONLY, User, json_keys, pytest_output

import boundrun

RELEASES = sorted(path.parent for path in HERE.glob("*/store.json"))
LONG_FAILURE = "".join(f"case {n} passed\n" for n in range(4000)) + pytest_output(7)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def user(scratch):
    return User(scratch.tmp, sys.executable)


@pytest.fixture
def stored(user, release):
    return user.restore(release / "store.json")


@pytest.fixture(params=["user", "project"])
def scope(request):
    return request.param


def as_json(user, *words, **options):
    return json.loads(user.boundrun(*words, "--json", **options).stdout)


def test_there_is_a_release():
    assert RELEASES


def test_runs_are_listed_and_open_whole(stored):
    red, green, greeting = as_json(stored, "list")
    assert [run["exit"] for run in (red, green, greeting)] == [1, 0, 0]
    assert stored.boundrun("show", "greeting", "--raw").stdout == "héllo\n"
    assert stored.boundrun("show", "--raw", env=CONVERSATION).stdout == pytest_output(7, 9)
    assert "assert 7 == -1" in stored.boundrun("show", red["id"], "--cause", 1).stdout


def test_a_new_run_is_compared_with_a_stored_one(stored):
    assert re.search(r"1 fixed, 1 new, 1 unchanged\. Fixed: \S*test_7", stored.check(9, 11).stdout)
    counts = as_json(stored, "diff", "red", env=CONVERSATION)["counts"]
    assert (counts["fixed"], counts["new"], counts["unchanged"]) == (1, 1, 1)


def test_the_ledger_and_a_checkpoint_are_read(stored):
    totals = as_json(stored, "stats")["totals"]
    assert totals["runs"] == 3 and totals["show_bytes"] > 0
    brief = stored.boundrun("brief", "--conversation", "c1").stdout
    assert "Fix the cart's total." in brief and "test_7" in brief


def test_settings_and_a_handler_keep_their_meaning(stored):
    config = as_json(stored, "config")
    assert config["problems"] == []
    assert [config["settings"][name]["value"] for name in ("budget", "skip")] == [1500, ["make docs"]]
    assert stored.boundrun("handlers", "test").stdout == "ok   migrate migrate.sample.txt\n"
    result = json.loads(stored.boundrun("--json", "--", EXAMPLES / "handler/migrate.sh").stdout)
    assert result["causes"][0]["name"] == "0137_split_address.sql" and "applied 0101" not in result["summary"]


def test_prune_deletes_stored_runs(stored):
    assert as_json(stored, "prune", "--all")["runs"] == 3
    assert not [name for name in stored.files() if "/logs/" in name or "/runs/" in name]


def test_no_json_key_is_gone(stored, release):
    today, then = json_keys(stored), json.loads((release / "keys.json").read_text())
    assert {(title, key) for title, keys in then.items() for key in keys if key not in today[title]} == set()


def test_the_python_interface_takes_the_same_arguments():
    def names(function):
        return set(inspect.signature(function).parameters)

    shared = {"budget", "handler", "redact", "quiet", "argv"}
    assert names(boundrun.run) >= shared | {"timeout", "idle_timeout", "pty", "name", "log_dir", "tee"}
    assert names(boundrun.summarize) >= shared | {"data", "exit", "baseline"}
    result = boundrun.run(["sh", "-c", "echo hi; exit 3"])
    assert isinstance(result, boundrun.Result) and (result.exit, result.as_dict()["lines"]) == (3, 1)
    assert callable(boundrun.run)  # still, now that its modules are loaded


def launcher(user, pattern):
    (path,) = user.home.glob(pattern)
    return path


def assert_summary(text):
    assert "assert 7 == -1" in text and "boundrun show" in text and "case 2000 passed" not in text


def test_each_hosts_launcher_still_summarises(user, release, scope):
    user.restore(release / f"set-up-{scope}.json").will_print(LONG_FAILURE, 1)
    script = "true && eval 'npm test' < /dev/null && pwd -P >| /dev/null"
    prefix = launcher(user, ".claude/boundrun/*/shell-prefix")
    done = user.run("sh", "-c", '"$@" 2>&1', "sh", prefix, script, env={"AI_AGENT": "x_agent"})
    assert done.returncode == 1
    assert_summary(done.stdout)

    done = user.run(launcher(user, ".codex/boundrun/*/bin/npm"), "test", env={"CODEX_TOOL_CALL_ID": "1"})
    assert done.returncode == 1
    assert_summary(done.stdout)

    payload = {"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "cwd": "/"}
    payload |= {"transcript_path": str(user.home / "t/chats/s.jsonl"), "tool_input": {"command": "npm test"}}
    payload |= {"tool_response": {"llmContent": f"Output: {LONG_FAILURE}\nExit Code: 1"}}
    reply = json.loads(user.run(launcher(user, ".gemini/boundrun/*/hook"), input=json.dumps(payload)).stdout)
    with open(reply["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"]) as file:
        assert_summary(file.read())

    payload = {"hook_event_name": "tool.execute.after", "cwd": "/"}
    payload |= {"input": {"tool": "bash", "sessionID": "s", "args": {"command": "npm test"}}}
    payload |= {"output": {"output": LONG_FAILURE, "metadata": {"exit": 1}}}
    done = user.run(launcher(user, ".config/opencode/boundrun/*/hook"), input=json.dumps(payload))
    assert_summary(json.loads(done.stdout)["output"])

    assert "context" in user.run(launcher(user, ".claude/boundrun/*/statusline"), input="{}").stdout


@pytest.mark.parametrize("is_upgraded", [False, True], ids=["as it was", "after init"])
def test_each_set_up_is_removed_to_the_byte(user, release, scope, is_upgraded):
    before = user.saved()
    user.restore(release / f"set-up-{scope}.json")
    hosts = [host for host in HOSTS if scope == "project" or host not in PROJECT_ONLY]
    for options in [[], ["--remove"]][not is_upgraded :]:
        for host in hosts:
            done = user.boundrun("init", host, *options, *["--project"] * (scope == "project"), cwd=user.project)
            assert done.returncode == 0, done.stderr
    assert user.saved() == before
