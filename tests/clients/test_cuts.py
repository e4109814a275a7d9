"""The cut that boundrun reckons with is the one that the client makes, from whichever layer of its settings."""

import pytest

from clients.checks import assert_summarised
from clients.drivers import Shell
from clients.user import ERROR, NOTES

CLAUDE_LOW, CODEX_LOW = '{"bashOutputMaxChars": 5000}', "tool_output_token_limit = 1250"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    ("host", "settings", "files", "args", "env"),
    [
        ("claude-code", {"bashOutputMaxChars": 5000}, {}, [], {}),
        ("claude-code", {"env": {"BASH_MAX_OUTPUT_LENGTH": "5000"}}, {}, [], {}),
        ("claude-code", {"bashOutputMaxChars": 90_000}, {".claude/settings.local.json": CLAUDE_LOW}, [], {}),
        ("claude-code", {}, {}, ["--settings", CLAUDE_LOW], {}),
        ("codex", {"tool_output_token_limit": 1250}, {}, [], {}),
        ("codex", {}, {".codex/config.toml": CODEX_LOW}, [], {}),
        ("codex", {}, {"../home/.codex/lean.config.toml": CODEX_LOW}, ["--profile", "lean"], {}),
        ("codex", {"code_mode": True}, {}, ["-c", "tool_output_token_limit=1250"], {}),
        ("gemini", {}, {".gemini/settings.json": '{"tools": {"truncateToolOutputThreshold": 5000}}'}, [], {}),
        ("opencode", {}, {"opencode.jsonc": '{"tool_output": {"max_bytes": 5000}} // low'}, [], {}),
        ("opencode-2", {"tool_output": {"max_bytes": 5000}}, {}, [], {}),
        ("kilo", {}, {".kilo/kilo.jsonc": '{"tool_output": {"max_bytes": 5000}} // low'}, [], {}),
        ("copilot", {}, {}, [], {"COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES": "5000"}),
    ],
)
def test_under_a_lowered_cut_all_that_boundrun_prints_arrives_whole(client, settings, files, args, env):
    client.configure(**settings)
    for name, text in files.items():
        write(client.user.project / name, text)
    client.init()
    sent = client.converse(
        {
            "off": Shell("BOUNDRUN=off node -p \"fs.readFileSync('notes.txt', 'utf8')\""),
            "on": Shell("node -p \"fs.readFileSync('notes.txt', 'utf8')\""),
            "test": Shell("npm test"),
            "show": Shell("boundrun show --lines 1:9000"),
        },
        args,
        env,
    )
    assert "Note 120" not in sent["off"] and len(sent["off"]) < 7000
    assert "boundrun show" in sent["on"]
    assert_summarised(sent["test"])
    assert "stopped at 4,000 bytes" in sent["show"] and "truncated" not in sent["show"]


@pytest.mark.parametrize(
    ("host", "settings"),
    [
        ("claude-code", {"bashOutputMaxChars": 100_000}),
        ("gemini", {"tools": {"truncateToolOutputThreshold": 100_000}}),
        ("gemini", {"tools": {"truncateToolOutputThreshold": 0}}),
        ("opencode", {"tool_output": {"max_bytes": 100_000}}),
    ],
)
def test_under_a_raised_cut_a_long_file_is_left_alone(client, settings):
    client.configure(**settings)
    client.init()
    (client.user.project / "long.txt").write_text(NOTES * 3 + ERROR)
    sent = client.converse({"cat": Shell("cat long.txt"), "node": Shell("node -p \"''+fs.readFileSync('long.txt')\"")})
    assert len(NOTES * 3) > 51_200
    assert NOTES * 3 + ERROR in sent["cat"] and NOTES * 3 + ERROR in sent["node"]
