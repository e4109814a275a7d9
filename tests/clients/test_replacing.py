"""Re-reads and large results, as the real clients deliver them."""

import json
import re
import sys

import pytest

from clients import mcp_server
from clients.drivers import Shell
from clients.mock_model import Call, Compact, strings_in

CODE = "".join(f"def price_{n}():\n    return {n}\n" for n in range(200))
LAST = "def price_199():"
EDIT = Shell("sed 's/return 50$/return -50/' prices.py > new && mv new prices.py")
can_replace = pytest.mark.parametrize("host", ["claude-code", "opencode"])


@pytest.fixture
def file(client):
    path = client.user.project / "prices.py"
    path.write_text(CODE)
    return path


def set_up(client, *switches):
    """With the MCP server `deploy`. Returns the name of its tool."""
    server = [sys.executable, mcp_server.__file__]
    if client.host == "claude-code":
        client.configure(permissions={"allow": ["Bash", "Read", "Edit", "Agent", "mcp__deploy"]})
        servers = {"mcpServers": {"deploy": {"command": server[0], "args": server[1:]}}}
        (client.user.home / ".claude.json").write_text(json.dumps(servers))
    else:
        client.configure(mcp={"deploy": {"type": "local", "command": server}})
    client.init()
    for switch in switches:
        client.user.run("boundrun", "config", "set", switch, "true")
    return "mcp__deploy__log" if client.host == "claude-code" else "deploy_log"


def read(client, file, **part):
    if client.host == "claude-code":
        return Call("Read", {"file_path": str(file), **part})
    return Call("read", {"filePath": str(file), **part})


def edit(client, file, old, new):
    if client.host == "claude-code":
        return Call("Edit", {"file_path": str(file), "old_string": old, "new_string": new})
    return Call("edit", {"filePath": str(file), "oldString": old, "newString": new})


def is_whole(result):
    return LAST in result and "[boundrun]" not in result


@can_replace
def test_the_hosts_rereads_are_short_and_an_edit_still_works(client, file):
    set_up(client, "replace_rereads")
    again = read(client, file)
    sent = client.converse(
        {
            "first": again,
            "unchanged": again,
            "insisted": again,
            "change": EDIT,
            "diff": again,
            "edit": edit(client, file, "return 120\n", "return -120\n"),
            "part": read(client, file, offset=1, limit=999),
            "own change": again,
            "pause": Shell("true"),
            "compact": Compact(),
            "after": again,
        }
    )
    assert [step for step, result in sent.results.items() if is_whole(result)] == ["first", "insisted", "part", "after"]
    assert "unchanged since your last read. Read it again now" in sent["unchanged"]
    assert "+    return -50" in sent["diff"]
    assert len(sent["diff"]) < 800
    assert "+    return -120" in sent["own change"]
    assert file.read_text() == CODE.replace("return 50\n", "return -50\n").replace("return 120\n", "return -120\n")


@pytest.mark.parametrize("host", ["claude-code"])
def test_a_subagent_is_a_reader_of_its_own(client, file):
    set_up(client, "replace_rereads")
    task = {"description": "Look", "prompt": "Look.", "subagent_type": "general-purpose", "run_in_background": False}
    again = read(client, file)
    sent = client.converse({"parent": again, "start": Call("Agent", task), "child": again, "child again": again})
    assert is_whole(sent["parent"])
    assert is_whole(sent["child"])
    assert "unchanged" in sent["child again"]


@can_replace
def test_a_large_result_becomes_its_summary_and_can_be_reopened(client):
    tool = set_up(client, "replace_results")
    large = {"text": 700, "previewed by the client": 2000, "saved by the client": 9000}
    sent = client.converse(
        {
            "small": Call(tool, {"lines": 30}),
            **{step: Call(tool, {"lines": lines}) for step, lines in large.items()},
            "structured": Call(tool, {"lines": 700, "form": "structured"}),
            "picture": Call(tool, {"lines": 700, "form": "picture"}),
        }
    )
    assert sent["small"].strip() == mcp_server.log(30).strip()
    for step in (*large, "structured", "picture"):
        assert mcp_server.ERROR in sent[step]
        assert len(sent[step]) < 8500
        stored = client.user.run("boundrun", "show", re.search(r"boundrun show (\w+)", sent[step])[1], "--raw")
        assert stored == mcp_server.log(large[step]) if step in large else "step 699 of" in stored
    assert mcp_server.PIXEL in strings_in(sent.requests["picture"])


@can_replace
def test_nothing_is_replaced_unless_asked_for(client, file):
    tool = set_up(client)
    sent = client.converse(
        {"first": read(client, file), "again": read(client, file), "log": Call(tool, {"lines": 700})}
    )
    assert is_whole(sent["again"])
    assert sent["log"].strip() == mcp_server.log(700).strip()


@pytest.mark.parametrize(
    ("host", "with_hooks"),
    [("claude-code", False), ("codex", False)]
    + [(host, True) for host in ("claude-code", "opencode", "opencode-2", "pi")],
)
def test_read_knows_the_conversation_until_it_is_compacted(client, file, with_hooks):
    client.configure()
    if with_hooks:
        client.init()
    again = Shell("boundrun read prices.py")
    sent = client.converse(
        {
            "piped": Shell("boundrun read prices.py | head -n 2"),
            "first": again,
            "change": EDIT,
            "diff": again,
            "unchanged": again,
            "pause": Shell("true"),
            "compact": Compact(),
            "after": again,
        }
    )
    assert [step for step, result in sent.results.items() if is_whole(result)] == ["first", "after"]
    assert "+    return -50" in sent["diff"]
    assert "unchanged" in sent["unchanged"]


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_read_knows_the_conversation_in_a_sandbox(client, file, sandbox):
    if client.host == "claude-code":
        client.configure(sandbox={"enabled": True})
    else:
        client.configure(sandbox_mode="workspace-write")
    client.init()
    again = Shell("boundrun read prices.py")
    sent = client.converse({"first": again, "again": again, "pause": Shell("true"), "full": Compact(), "after": again})
    assert [step for step, result in sent.results.items() if is_whole(result)] == ["first", "after"]
    assert "unchanged" in sent["again"]
