"""Where a summary cannot stand in for the result, the model gets what the client would have given it."""

import base64
import json
import random
import struct
import zlib

import pytest
import tomli_w

from clients.checks import assert_raw, assert_summarised
from clients.drivers import Shell
from clients.mock_model import Call
from clients.user import LINES

PASSING = Shell("node suite.js; true")


def hook(event, matcher, reply):
    return {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": f"echo '{json.dumps(reply)}'"}]}]}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize("host", ["gemini"])
class TestGemini:
    @pytest.mark.parametrize("way", ["core", "exclude", "policy", "hook", "ignored"])
    def test_without_read_file(self, client, way):
        home = client.user.home
        settings = {
            "core": {"tools": {"core": ["run_shell_command"]}},
            "exclude": {"tools": {"exclude": ["read_file"]}},
            "hook": {"hooks": hook("BeforeTool", "read_.*", {"decision": "deny", "reason": "Not there."})},
        }
        client.configure(**settings.get(way, {}))
        if way == "policy":
            rule = {"toolName": "read_file", "argsPattern": r"\.gemini", "decision": "deny", "priority": 1}
            write(home / ".gemini/policies/a.toml", tomli_w.dumps({"rule": [rule]}))
        if way == "ignored":
            write(home / ".geminiignore", "*.txt\n")
            (client.user.project / "suite.js").rename(home / "suite.js")
            client.user.project = home
        client.init()
        sent = client.converse({"failing": Shell("node suite.js"), "passing": PASSING})
        assert_summarised(sent["failing"])
        assert_raw(sent["passing"])

    def test_a_subagent_without_read_file(self, client):
        client.configure()
        agent = "---\nname: tester\ndescription: Runs tests\ntools:\n  - run_shell_command\n---\nRun the tests.\n"
        write(client.user.home / ".gemini/agents/tester.md", agent)
        client.init()
        sent = client.converse(
            {
                "own": PASSING,
                "start": Call("invoke_agent", {"agent_name": "tester", "prompt": "Go."}),
                "failing": Shell("npm test"),
                "passing": PASSING,
                "end": Call("complete_task", {"result": "Done."}),
            }
        )
        assert "[boundrun] exit 0" in sent["own"]
        assert_summarised(sent["failing"])
        assert_raw(sent["passing"])

    @pytest.mark.parametrize("matcher", ["run_shell_command", "*"])
    def test_what_another_hook_adds_arrives(self, client, matcher):
        client.configure(hooks=hook("AfterTool", matcher, {"hookSpecificOutput": {"additionalContext": "Mind this."}}))
        client.init()
        result = client.converse({"test": Shell("npm test")})["test"]
        assert "Mind this." in result
        (assert_summarised if matcher == "*" else assert_raw)(result)


@pytest.mark.parametrize("host", ["codex"])
def test_a_script_that_works_on_the_output_gets_all_of_it(client):
    client.configure(code_mode=True)
    client.init()
    run = "const r = await tools.exec_command({{cmd: '{}', yield_time_ms: 30000}}); text({})".format
    sent = client.converse(
        {
            "counted": Call("exec", run("node suite.js", "r.output.trim().split('\\n').length")),
            "parsed": Call("exec", run("npm test | grep -c passed", "JSON.parse(r.output) + 1")),
            "printed": Call("exec", run("npm test", "`${r.exit_code}: ${r.output}`")),
        }
    )
    assert sent["counted"].split()[-1] == sent["parsed"].split()[-1] == str(LINES)
    assert_summarised(sent["printed"])


@pytest.mark.parametrize("host", ["claude-code"])
def test_a_large_picture_stays_one(client):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    noise = zlib.compress(b"".join(b"\0" + random.Random(row).randbytes(200) for row in range(200)))
    chunks = chunk(b"IHDR", struct.pack(">2I5B", 200, 200, 8, 0, 0, 0, 0)) + chunk(b"IDAT", noise) + chunk(b"IEND", b"")
    write(
        client.user.project / "chart",
        "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n" + chunks).decode(),
    )
    client.configure()
    client.init()
    request = client.converse({"chart": Shell("cat chart")}).requests["chart"]
    assert '"media_type": "image/' in json.dumps(request["messages"])
