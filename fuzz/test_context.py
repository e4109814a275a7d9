"""What the brief and `read` take in: transcripts and source files."""

import json

from hypothesis import strategies as st
from inputs import as_bytes, assert_harmless, changed, changes, text

from tests.audit.transcripts import ClaudeCode, Codex

FAILURE = "FAILED test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s\n"
PIECES = [
    "def a(b):\n",
    "class A:\n",
    "    pass\n",
    "# T\n",
    "```\n",
    "function f() {",
    "}\n",
    "fn f() {",
    "func F() {",
]


def test_the_brief(fuzz, command, scratch):
    project, path = str(scratch.work), scratch.work / "a.py"
    path.write_text("def a():\n    pass\n")
    claude = ClaudeCode(project=project).prompt("Fix it. Never skip.").call().tool("Read", "a", file_path=str(path))
    claude.tool("Edit", "ok", file_path=str(path))
    claude.rows[-1]["toolUseResult"] = {"structuredPatch": [{"newStart": 2, "lines": ["-a", "+b"]}]}
    claude.tool("TodoWrite", "ok", todos=[{"content": "a", "status": "pending"}])
    claude.tool("Bash", f"Exit code 1\n{FAILURE}", failed=True, command="pytest")
    codex = Codex(project=project).prompt("Fix it").shell("pytest", FAILURE, 1).shell("cat a.py", "a", script=True)
    change = {str(path): {"type": "update", "unified_diff": "@@ -2 +2 @@\n-a\n+b\n", "move_path": None}}
    edit = {"type": "FileChange", "status": "completed", "changes": change}
    codex.raw({"type": "event_msg", "payload": {"type": "item_completed", "item": edit}})

    def check(sample, changes):
        first, *rest = sample.rows  # by which the host is told
        transcript = sample.write(scratch.tmp)
        transcript.write_text("".join(json.dumps(row) + "\n" for row in (first, *changed(rest, changes))))
        printed = command("brief", "--transcript", transcript, "--budget=150", status=0)
        assert_harmless(printed)
        assert len(printed) <= 600

    fuzz(check, st.sampled_from([claude, codex]), changes)


def test_source_files(fuzz, command, scratch):
    def check(suffix, pieces):
        (path := scratch.work / f"a.{suffix}").write_bytes(as_bytes("".join(pieces)))
        printed = command("read", path, "--outline", "--budget=100", status=0)
        assert_harmless(printed.replace(b"\f", b""))  # source files hold page breaks, which `read` keeps
        assert len(printed) <= 400

    suffixes = st.sampled_from(["py", "md", "js", "tsx", "go", "rs", "txt"])
    fuzz(check, suffixes, st.lists(st.sampled_from(PIECES) | text, max_size=60))
