"""The working state reaches the model after a compaction."""

import re
import sys

import pytest

from clients.drivers import Shell
from clients.mock_model import Call, Compact

CART = """\
def subtotal(items):
    return sum(price * count for price, count in items)


def discount(amount, percent):
    return amount * percent // 10
"""
TEST = "from cart import discount\n\n\ndef test_ten_percent():\n    assert discount(200, 10) == 20\n"
OLD, NEW = "    return amount * percent // 10", "    return amount * percent // 1000"
PATCH = f"*** Begin Patch\n*** Update File: cart.py\n@@\n-{OLD}\n+{NEW}\n*** End Patch\n"
TRUST = {"codex": ["--dangerously-bypass-hook-trust"]}
hosts_with_a_brief = pytest.mark.parametrize("host", ["claude-code", "codex", "opencode"])


def work_on_the_cart(client):
    """Reads two files, edits one, and plans the rest."""
    project = client.user.project
    (project / "cart.py").write_text(CART)
    (project / "test_cart.py").write_text(TEST)
    cart, test = str(project / "cart.py"), str(project / "test_cart.py")
    if client.host == "claude-code":
        reads = [Call("Read", {"file_path": path}) for path in (test, cart)]
        edit = Call("Edit", {"file_path": cart, "old_string": OLD, "new_string": NEW})
        plan = Call("TaskCreate", {"subject": "Round half up", "description": "Later"})
    elif client.host in ("opencode", "kilo"):
        reads = [Call("read", {"filePath": path}) for path in (test, cart)]
        edit = Call("edit", {"filePath": cart, "oldString": OLD, "newString": NEW})
        plan = Call("todowrite", {"todos": [{"content": "Round half up", "status": "pending", "priority": "low"}]})
    else:
        reads = [Shell("sed -n '1,200p' test_cart.py"), Shell("cat cart.py")]
        edit = client.tool_call("apply_patch", PATCH)
        plan = client.tool_call("update_plan", {"plan": [{"step": "Round half up", "status": "pending"}]})
    return {"read test": reads[0], "read": reads[1], "edit": edit, "plan": plan}


def converse(client, script):
    return client.converse(script, TRUST.get(client.host, []), {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"})


def set_up(client, **options):
    client.configure(**({"tools": {"update_plan": {"enabled": True}}} if client.host == "codex" else {}), **options)
    client.init()


def the_brief(sent, step):
    briefs = re.findall(r"\[boundrun\] brief.*\n(?:(?:[A-Z][\w ]+): .*\n?)+", sent.everything_after(step))
    assert len(briefs) == 1
    return briefs[0]


def reopen(sent):
    return Shell(re.search(r"boundrun show \w+", the_brief(sent, "compact"))[0])


def check_a_compaction(client):
    failing = Shell(f"{sys.executable} -m pytest -q")
    script = {"test": failing, "compact": Compact(), "show": reopen, "again": Shell("boundrun brief")}
    sent = converse(client, work_on_the_cart(client) | script)
    brief = the_brief(sent, "compact")
    print(brief)
    assert len(brief.encode()) <= 2000
    assert "Edited: cart.py (discount 6)\n" in brief
    assert "Read: test_cart.py (test_ten_percent 4-5)\n" in brief
    assert re.search(r"Failed: `.*pytest -q` exit 1: .*test_ten_percent.*assert 2 == 20", brief)
    assert "Go on." in brief
    assert "assert discount(200, 10) == 20" in sent["show"]
    assert the_brief(sent, "show") == brief
    assert "Edited: cart.py (discount 6)" in sent["again"] and sent["again"].count("Failed: ") == 1
    return brief


@pytest.mark.parametrize("host", ["claude-code", "codex", "opencode", "kilo"])
def test_the_request_after_a_compaction_holds_the_brief(client):
    set_up(client)
    assert 'To do: "Round half up"' in check_a_compaction(client)


@pytest.mark.parametrize("host", ["codex"])
def test_in_code_mode_too(client):
    set_up(client, code_mode=True)
    check_a_compaction(client)


@hosts_with_a_brief
def test_the_brief_comes_once_when_the_user_and_the_project_are_both_set_up(client):
    set_up(client)
    client.init("--project")
    check_a_compaction(client)


@hosts_with_a_brief
def test_a_new_conversation_gets_one_line_and_none_of_the_old_state(client):
    set_up(client)
    first = converse(client, work_on_the_cart(client) | {"test": Shell(f"{sys.executable} -m pytest -q")})
    assert "[boundrun] Unfinished" not in first.everything_after("test")

    def follow(sent):
        (line,) = re.findall(r"\[boundrun\] .*", sent.everything_after("start"))
        assert "(1 failed command, 1 open to-do, 1 uncommitted file)" in line
        return Shell(line.rpartition(": ")[2])

    sent = converse(client, {"start": Shell("true"), "follow": follow})
    assert "discount" not in sent.everything_after("start")
    assert "Edited: cart.py (discount 6)" in sent["follow"]
