"""The hooks that replace results, at the edges that a real client seldom reaches."""

import json
import re
from pathlib import Path

import pytest

from boundrun.hosts import host_called
from support import TOKEN, boundrun

TEXT = "".join(f"line {n} of the notes\n" for n in range(900))


@pytest.fixture(autouse=True)
def opted_in(scratch, monkeypatch):
    monkeypatch.setenv("BOUNDRUN_REPLACE_REREADS", "1")
    monkeypatch.setenv("BOUNDRUN_REPLACE_RESULTS", "1")


def hook(host, payload, env):
    return json.loads(
        boundrun("hook", host, input=json.dumps({"cwd": str(Path.cwd()), **payload}), env=env).stdout or "{}"
    )


def claude(tool, response, env=None, **more):
    payload = {
        "hook_event_name": "PostToolUse",
        "session_id": "one",
        "transcript_path": str(Path("one.jsonl").resolve()),
    }
    reply = hook("claude-code", {**payload, "tool_name": tool, "tool_response": response, **more}, env)
    return reply.get("hookSpecificOutput", {}).get("updatedToolOutput")


def claude_read(text=TEXT, name="notes.txt", total=901, **more):
    file = {"filePath": name, "content": text, "startLine": 1, "numLines": 901, "totalLines": total}
    replaced = claude("Read", {"type": "text", "file": file}, **more)
    return replaced and replaced["file"]["content"]


def opencode(tool, output):
    call = {"tool": tool, "sessionID": "one", "args": {}}
    return hook("opencode", {"hook_event_name": "tool.execute.after", "input": call, "output": output}, None)


def stored(summary):
    return boundrun("show", re.search(r"boundrun show (\w+)", summary)[1], "--raw").stdout


def test_asking_again_gives_the_whole_file_unless_it_changed_meanwhile():
    assert claude_read() is None
    assert "unchanged" in claude_read()
    assert "+LINE 7 " in claude_read(TEXT.replace("line 7 ", "LINE 7 "))
    assert claude_read(TEXT.replace("line 7 ", "LINE 7 ")) is None


@pytest.mark.parametrize(
    "case",
    [
        {"total": 5000},
        {"tool_input": {"offset": 1}},
        {"name": ".env"},
        {"text": TEXT + TOKEN},
        {"text": "shorter than our line\n"},
        {"env": {"BOUNDRUN_REREAD": "0"}},
        {"env": {"BOUNDRUN_REPLACE_REREADS": "0"}},
    ],
    ids=lambda case: str(case)[:40],
)
def test_reads_that_are_left_alone(case):
    assert [claude_read(**case), claude_read(**case)] == [None, None]


def test_a_picture_is_left_alone_without_a_fault(scratch):
    picture = {"type": "image", "file": {"base64": "AAAA" * 9000, "type": "image/png"}}
    assert [claude("Read", picture), claude("Read", picture)] == [None, None]
    assert not scratch.state.exists()


def test_a_subagents_compaction_is_seen_in_its_own_transcript():
    claude_read(), claude_read(agent_id="a1")
    Path("one/subagents").mkdir(parents=True)
    Path("one/subagents/agent-a1.jsonl").write_text('{"type":"system","subtype":"compact_boundary"}\n')
    assert claude_read(agent_id="a1") is None
    assert "unchanged" in claude_read()


@pytest.mark.parametrize(("place", "is_opened"), [("one/tool-results/a.txt", True), ("private.txt", False)])
def test_a_note_of_a_saved_result_opens_only_the_clients_own_files(place, is_opened):
    Path("one/tool-results").mkdir(parents=True)
    Path(place).write_text(TEXT)
    note = f"Error: result exceeds maximum allowed tokens. Output has been saved to {Path(place).resolve()}.\nMore."
    summary = claude("mcp__a__b", note)
    assert stored(summary) == TEXT if is_opened else summary is None


def test_a_result_that_cannot_be_stored_stays():
    Path("file").touch()
    blocks = [{"type": "text", "text": TEXT}]
    assert stored(claude("mcp__a__b", blocks)[0]["text"]) == TEXT
    nowhere = str(Path("file").resolve())
    assert claude("mcp__a__b", blocks, env={"BOUNDRUN_HOME": nowhere, "TMPDIR": nowhere}) is None


def test_opencodes_own_tools():
    Path("saved").write_text(TEXT * 2)
    cut = {"output": TEXT, "metadata": {"truncated": True, "outputPath": str(Path("saved").resolve())}}
    assert stored(opencode("webfetch", cut)["output"]) == TEXT * 2
    assert stored(opencode("webfetch", {"output": TEXT})["output"]) == TEXT
    assert opencode("skill", {"output": TEXT}) == {}


def test_what_opencode_adds_after_a_file_still_arrives():
    display = {"type": "file", "path": "notes.txt", "text": TEXT}
    output = {"output": f"<content>\n{TEXT}\n</content>\n\nUse tabs.", "metadata": {"display": display}}
    assert opencode("read", output) == {}
    assert opencode("read", output)["output"].endswith("whole file.\nUse tabs.")


def test_json_on_one_line_is_stored_in_lines_that_show_can_pick():
    issues = json.dumps([{"id": n, "title": f'A "quoted", {{odd}} title, {n}'} for n in range(900)])
    summary = claude("mcp__a__b", issues)
    assert stored(summary).replace("\n", "") == issues
    assert json.loads(stored(summary)) == json.loads(issues)
    assert boundrun("show", "--grep", "title, 450").stdout.startswith('451:{"id": 450,')


@pytest.mark.parametrize("status", [0, 1])
def test_geminis_read_file_is_not_given_what_it_would_cut(scratch, status):
    """A credential is never cut, so it can make a line as long as it likes."""
    token = "eyJhbGciOiJIUzI1NiJ9.eyJ" + "Zq7Lm2Xv9Rt4" * 200 + ".Bn8Kc3Wd6Hy1Js5Fg0Pa2Ue7"
    output = "".join(f"step {n} is done\n" for n in range(4000)) + f"token: {token}\n"
    payload = host_called("gemini").module("hooks").sample("./deploy", output, status, str(scratch.tmp))
    reply = hook("gemini", payload, {"BOUNDRUN_BUDGET": "5000"})
    assert token in reply["reason"] if status else reply == {}
