"""`boundrun audit --setup`, on set-ups that each test writes into its own home and project."""

import json
import os
import re

from support import TOKEN, as_json

RULE = "Run the whole test suite before every commit and never push a branch that has a failing test in it."


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text))
    return path


def audited(*args, **options):
    return as_json("audit", "--setup", "--json", *args, **options)["setup"]


def tokens_by_name(found, host="claude-code"):
    return {os.path.basename(each["path"]): each["tokens"] for each in found["files"] if each["host"] == host}


def memory_of(scratch):
    return scratch.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(scratch.work)) / "memory"


def record_calls(scratch, *tools):
    blocks = [{"type": "tool_use", "id": name, "name": name, "input": given} for name, given in tools]
    message = {"id": "m1", "model": "claude-sonnet-4-5", "content": blocks, "usage": {"input_tokens": 9}}
    results = [{"type": "tool_result", "tool_use_id": name, "content": "Done."} for name, _ in tools]
    rows = [{"type": "assistant", "message": message}, {"type": "user", "message": {"content": results}}]
    lines = [json.dumps({**row, "sessionId": "s"}) + "\n" for row in rows]
    write(scratch.home / ".claude/projects/-shop/s.jsonl", "".join(lines))


def test_imports_are_followed_once_and_not_from_code(scratch):
    text = "See @docs/style.md. Mail a@quoted.md\n`@quoted.md`\n```\n@quoted.md\n```\n@~/mine.md @absent.md\n"
    write(scratch.work / "CLAUDE.md", text.ljust(400))
    write(scratch.work / "docs/style.md", "@../CLAUDE.md @deep.md".ljust(80))
    write(scratch.work / "docs/deep.md", "x" * 40)
    write(scratch.work / "quoted.md", "x" * 4000)
    write(scratch.home / "mine.md", "x" * 8)
    found = audited()
    assert tokens_by_name(found) == {"CLAUDE.md": 100, "style.md": 20, "deep.md": 10, "mine.md": 2}
    assert found["hosts"] == [{"host": "claude-code", "tokens": 132, "conversations": 0}]
    assert found["basis"] == "estimated"


def test_claude_md_hides_agents_md_from_claude_code_but_not_from_codex(scratch):
    write(scratch.work / "AGENTS.md", "x" * 40)
    assert tokens_by_name(audited()) == {"AGENTS.md": 10}
    write(scratch.work / "CLAUDE.md", "x" * 4)
    found = audited()
    assert (tokens_by_name(found), tokens_by_name(found, "codex")) == ({"CLAUDE.md": 1}, {"AGENTS.md": 10})


def test_text_that_is_not_sent_with_every_call_costs_nothing(scratch):
    write(scratch.work / ".claude/rules/sql.md", "---\npaths:\n  - '*.sql'\n---\nUse capitals.\n")
    write(scratch.work / "AGENTS.md", "x" * 40_000)
    found = audited()
    assert (tokens_by_name(found), tokens_by_name(found, "codex")) == ({"sql.md": 0}, {"AGENTS.md": 8192})


def test_memory_past_line_200_is_named(scratch, cli):
    index = write(memory_of(scratch) / "MEMORY.md", "- entry\n" * 200)
    assert audited()["memory_not_loaded"] == []
    write(index, "- entry\n" * 200 + "- too late\n\n- later still\n")
    found = audited()
    (late,) = found["memory_not_loaded"]
    assert (late["from_line"], late["entries"], late["first"]) == (201, 2, "- too late")
    assert tokens_by_name(found) == {"MEMORY.md": 400}
    assert "2 entries from line 201" in cli("audit", "--setup").stdout


def test_topics_that_no_chain_of_links_reaches(scratch):
    texts = {"MEMORY": "[Build](the-build.md)", "the-build": "[[db]]", "db": "", "build": "x.md", "x": "build.md"}
    for name, text in texts.items():
        write(memory_of(scratch) / f"{name}.md", text)
    assert [os.path.basename(each["path"]) for each in audited()["unlinked_topics"]] == ["build.md", "x.md"]


def test_unused_skills_and_servers_need_a_transcript_as_evidence(scratch):
    for name in ("deploy", "poetry"):
        write(scratch.home / f".claude/skills/{name}/SKILL.md", "---\ndescription: >\n  Does a\n  thing.\n---\n" + RULE)
    write(scratch.work / ".mcp.json", {"mcpServers": {"my.tracker": {}, "weather": {}}})

    def use():
        found = audited()
        return {each["name"]: each["used"] for each in found["skills"] + found["mcp_servers"]}

    assert use() == dict.fromkeys(("deploy", "poetry", "my.tracker", "weather"))
    record_calls(scratch, ("Skill", {"skill": "deploy"}), ("mcp__my_tracker__search", {}))
    assert use() == {"deploy": True, "poetry": False, "my.tracker": True, "weather": False}
    assert [each["tokens"] for each in audited()["skills"]] == [6, 6]  # "deploy: Does a thing."


def test_a_servers_arguments_and_variables_are_neither_printed_nor_kept(scratch, cli):
    server = {"command": "hush-program", "args": ["hush-argument"], "env": {"KEY": "hush-value"}}
    write(scratch.home / ".claude.json", {"projects": {str(scratch.work): {"mcpServers": {"tracker": server}}}})
    write(
        scratch.home / ".codex/config.toml", '[mcp_servers.wiki]\nargs = ["hush"]\n[mcp_servers.off]\nenabled = false'
    )
    write(scratch.work / ".codex/config.toml", "[hush]\n[hush]\n")
    for options in ([], ["--json"]):
        done = cli("audit", "--setup", *options)
        assert "tracker" in done.stdout and "wiki" in done.stdout and "not valid" in done.stdout
        assert "hush" not in done.stdout + done.stderr
    assert [each["name"] for each in audited()["mcp_servers"]] == ["tracker", "wiki"]
    (kept,) = (scratch.state / "setups").iterdir()
    assert "hush" not in kept.read_text()


def test_duplicated_text_is_found_however_it_is_wrapped(scratch):
    users = write(scratch.home / ".claude/CLAUDE.md", f"# Mine\n{TOKEN} {RULE}\n")
    projects = write(scratch.work / "CLAUDE.md", f"# Ours\n\n- {TOKEN} " + RULE.replace(" and ", "\n  and "))
    write(scratch.work / "AGENTS.md", RULE)  # another host's
    (copy,) = audited()["duplicates"]
    assert (copy["path"], copy["line"], copy["same_as"], copy["same_as_line"]) == (str(projects), 3, str(users), 2)
    assert "Run the whole" in copy["text"] and TOKEN not in copy["text"]


def test_drift_since_the_last_audit(scratch):
    write(scratch.work / "CLAUDE.md", "x" * 40)
    write(scratch.work / ".mcp.json", {"mcpServers": {"old": {}}})
    assert audited()["drift"] is None
    write(scratch.work / "CLAUDE.md", "x" * 440)
    write(scratch.work / ".mcp.json", {"mcpServers": {"new": {}}})
    changes = [(each["name"], each["change"], each["tokens"]) for each in audited()["drift"]["changes"]]
    assert changes == [(str(scratch.work / "CLAUDE.md"), "changed", 100), ("new", "added", 0), ("old", "removed", 0)]
    assert audited()["drift"]["changes"] == []
    next((scratch.state / "setups").iterdir()).write_text('{"entries": [')
    assert audited()["drift"] is None


def test_it_changes_nothing_and_needs_no_store(scratch, cli):
    write(scratch.work / "CLAUDE.md", RULE)
    write(memory_of(scratch) / "MEMORY.md", RULE)
    write(scratch.state, "a file where the store should be")

    def everything():
        return {path: path.stat().st_mtime_ns for top in (scratch.home, scratch.work) for path in top.rglob("*")}

    before = everything()
    done = cli("audit", "--setup")
    assert done.returncode == 0 and "CLAUDE.md" in done.stdout and "could not be kept" in done.stdout
    assert everything() == before


def test_moved_host_folders_and_another_project(scratch):
    write(scratch.tmp / "claude/CLAUDE.md", "x" * 4)
    write(scratch.tmp / "codex/AGENTS.md", "x" * 8)
    write(scratch.tmp / "shop/CLAUDE.local.md", "x" * 12)
    env = {"CLAUDE_CONFIG_DIR": str(scratch.tmp / "claude"), "CODEX_HOME": str(scratch.tmp / "codex")}
    found = audited("--project", scratch.tmp / "shop", env=env)
    assert {each["host"]: each["tokens"] for each in found["hosts"]} == {"claude-code": 4, "codex": 2}
