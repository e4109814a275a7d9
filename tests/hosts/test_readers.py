import copy
import json
import os
import random
import subprocess
import sys
from dataclasses import asdict

import pytest
from audit.transcripts import PROJECT, START, ClaudeCode, Codex

from boundrun.audit.transcripts import read, usual_folders
from boundrun.hosts.claude_code import rows as claude_rows
from boundrun.hosts.codex import rows as codex_rows
from boundrun.hosts.conversation import Damage, Usage
from boundrun.hosts.reading import label
from support import TOKEN

both_hosts = pytest.mark.parametrize("host", [ClaudeCode, Codex])
both_codex_formats = pytest.mark.parametrize("records", [True, False])


def reading(folder, *transcripts, **options):
    for transcript in transcripts:
        transcript.write(folder)
    return read([str(folder)], **options)


def threads(found):
    return [thread for conversation in found.conversations for thread in conversation.threads]


def inputs(found):
    """Each thread's calls, told apart by their uncached input."""
    return [[call.usage.input for call in thread.calls] for thread in threads(found)]


def test_33_rows_for_11_calls_are_11_and_the_last_row_counts(tmp_path):
    session = ClaudeCode()
    for _ in range(11):
        session.call(input=3, read=100, write=20, write_1h=7, output=50, rows=3)
    (conversation,) = reading(tmp_path, session).conversations
    assert [call.usage for call in conversation.threads[0].calls] == [Usage(3, 100, 20, 7, 50)] * 11
    assert (conversation.usage_rows, conversation.raw_tokens) == (33, 11 * (3 * 130 + 1 + 1 + 50))


def test_rows_without_real_usage_are_no_calls(tmp_path):
    session = ClaudeCode().call(1).call(model="<synthetic>").call(input=0, output=0)
    session.row("assistant", isApiErrorMessage=True, message={"id": "e", "role": "assistant", "content": "Overloaded"})
    found = reading(tmp_path, session.call(2))
    assert (inputs(found), found.damage) == ([[1, 2]], [])


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_the_parent_owns_what_a_fork_replays(tmp_path, names):
    parent = ClaudeCode(names[0]).prompt("One").call(1).tool("Bash", "ok", command="make").compact().call(2)
    fork = parent.fork(names[1]).prompt("Two").call(3).tool("Read", "text", file_path="a.py")
    found = reading(tmp_path, parent, fork, parent.fork("unused"))
    assert [conversation.id for conversation in found.conversations] == list(names)
    assert inputs(found) == [[1, 2], [3]]
    assert [[(r.at, r.target) for r in thread.results] for thread in threads(found)] == [[(1, "make")], [(1, "a.py")]]
    assert [len(thread.compactions) for thread in threads(found)] == [1, 0]
    assert [[prompt.text for prompt in thread.prompts] for thread in threads(found)] == [["One"], ["Two"]]


def test_a_fork_that_copied_part_of_a_call_does_not_lower_it(tmp_path):
    parent = ClaudeCode().call(output=80, rows=2)
    fork = parent.fork()
    fork.rows.pop()
    assert threads(reading(tmp_path, parent, fork.call()))[0].calls[0].usage.output == 80


def test_the_summarising_call_goes_beside_its_compaction(tmp_path):
    session = ClaudeCode().call(1).compact(before=900, after=40, seconds=3).call(2)
    side = session.subagent("model-calls")
    side.row("attachment", attachment={"source": "compact", "sent": {"model": "m"}})
    side.row("attachment", attachment={"source": "title", "came": {"usage": {"input_tokens": 4}}})
    side.row("attachment", attachment={"source": "compact", "came": {"usage": {"input_tokens": 9}}})
    path = side.write(tmp_path)
    path.rename(path.with_name("calls.jsonl.record"))
    found = reading(tmp_path, session)
    (each,) = threads(found)[0].compactions
    assert inputs(found) == [[1, 2]]
    assert (each.at, each.tokens_before, each.tokens_after, each.seconds) == (1, 900, 40, 3)
    assert (each.unlisted_call.model, each.unlisted_call.usage) == ("m", Usage(9))


def test_claude_codes_results_and_what_is_summarised(tmp_path):
    preview = "<persisted-output>\nToo large.\n\nPreview (first 2KB):\nstart\n</persisted-output>"
    session = ClaudeCode().call().tool("Bash", "Exit code 2\né", failed=True, command="make")
    session.tool("Bash", preview, command="ls").tool("Bash", "x\n[boundrun] exit 0.", command="tox")
    session.tool("Read", [{"type": "text", "text": "abc"}], file_path="a.py", offset=100, limit=40)
    session.tool("mcp__docs__find", "").tool("Skill", "", skill="pdf")
    given = []
    found = reading(tmp_path, session, summarise=lambda _, text: given.append(text) or 7)
    failed, cut, summary, partial, *_ = threads(found)[0].results
    assert given == ["é", "start\n", "x\n[boundrun] exit 0."]
    assert (failed.failed, failed.bytes, failed.summary_bytes, failed.host_cut) == (True, 14, 7, False)
    assert (cut.host_cut, cut.is_summary, summary.is_summary) == (True, False, True)
    assert (partial.kind, partial.part, partial.bytes, partial.summary_bytes) == ("read", "100:40", 3, None)
    assert found.conversations[0].used == {"mcp:docs", "skill:pdf"}


@both_codex_formats
@pytest.mark.parametrize("script", [False, True])
def test_codexs_calls_results_and_compactions(tmp_path, records, script):
    session = Codex(records=records).prompt("Go").shell("make", "no\n", exit=2, script=script, input=1, read=8, write=4)
    session.shell("cat a.py", "text", parsed={"type": "read", "path": "a.py"}, script=script, input=2)
    given = []
    found = reading(tmp_path, session.compact(after=70, input=3).call(4), summarise=lambda _, text: given.append(text))
    (thread,) = threads(found)
    assert inputs(found) == [[1, 2, 3, 4]]
    assert (thread.calls[0].usage, thread.calls[0].model) == (Usage(1, 8, 4, 0, 5), "gpt-5")
    assert [call.is_compaction for call in thread.calls] == [False, False, records, False]
    assert [(each.at, each.tokens_after) for each in thread.compactions] == [(3, 70)]
    results = [(each.at, each.kind, each.target, each.failed) for each in thread.results]
    assert results == [(1, "shell", "make", True), (2, "read", "a.py", False)]
    assert (given, [prompt.text for prompt in thread.prompts]) == (["no\n"], ["Go"])


@both_codex_formats
@pytest.mark.parametrize("repeats_total", [False, True])
@pytest.mark.parametrize("with_parent", [False, True])
def test_a_codex_fork_starts_from_its_parents_total(tmp_path, records, repeats_total, with_parent):
    parent = Codex("z", records=records).call(1).call(2)
    fork = parent.fork("a")
    if repeats_total:
        fork.token_count()
    found = reading(tmp_path, fork.call(3).call(3), *[parent] * with_parent)
    assert inputs(found) == [[1, 2]] * with_parent + [[3, 3]]


def test_equal_totals_of_a_parent_and_its_forks_are_different_calls(tmp_path):
    parent = Codex(records=False).call(1)
    forks = [parent.fork().call(2), parent.fork().call(2)]
    assert inputs(reading(tmp_path, parent.wait(600).call(2), *forks)) == [[1, 2], [2], [2]]


def test_a_codex_file_that_gained_records_half_way(tmp_path):
    session = Codex(records=False).call(1).call(2)
    session.records = True
    assert inputs(reading(tmp_path, session.call(2).call(3))) == [[1, 2, 2, 3]]


@both_codex_formats
def test_a_codex_subagent_skips_its_copied_rows(tmp_path, records):
    parent = Codex("z", records=records).prompt("Go").shell("make", "ok", input=1).compact(input=2)
    child = parent.subagent("m").shell("tox", "ok", input=3)
    found = reading(tmp_path, parent, child, child.subagent("a").call(4))
    assert (len(found.conversations), inputs(found)) == (1, [[1, 2], [3], [4]])
    shapes = [(each.is_subagent, len(each.results), len(each.compactions)) for each in threads(found)]
    assert shapes == [(False, 1, 1), (True, 1, 0), (True, 0, 0)]


@both_hosts
def test_a_subagent_without_its_parent_still_counts(tmp_path, host):
    found = reading(tmp_path, host("main").call(1).subagent().call(2))
    assert (found.conversations[0].id, inputs(found)) == ("main", [[], [2]])


@pytest.mark.parametrize("make", [ClaudeCode, Codex, lambda: Codex(records=False)])
def test_a_second_copy_of_a_file_adds_nothing(tmp_path, make):
    session = make().call(1).call(2).compact().call(3)
    once = reading(tmp_path / "a", session)
    session.write(tmp_path / "b")
    assert threads(read([str(tmp_path)])) == threads(once)


def test_any_path_above_or_below_a_hosts_folder(tmp_path):
    session = ClaudeCode().call(1)
    file = session.write(tmp_path / "deep/.codex")  # the content decides, not the name
    session.subagent().call(2).write(tmp_path / "deep/.codex")
    (tmp_path / "history.jsonl").write_text('{"display": "hello", "sessionId": "s"}\n')
    (tmp_path / "projects").symlink_to(tmp_path)
    for paths in ([file], [file.parent], [tmp_path / "deep/.codex"], [tmp_path], [tmp_path, file]):
        found = read([str(path) for path in paths])
        assert (inputs(found), found.files, found.damage) == ([[1], [2]], 2, [])
        assert [(each.host, each.path) for each in found.conversations] == [("claude-code", str(file))]


def test_the_usual_folders_and_the_variables_that_move_them(scratch, tmp_path, monkeypatch):
    nothing = read([])
    assert (nothing.conversations, nothing.damage, nothing.looked_in) == ([], [], usual_folders())
    ClaudeCode().call(1).write(scratch.home / ".claude")
    Codex().call(2).write(scratch.home / ".codex")
    assert inputs(read([])) == [[1], [2]]
    for host, variable in ((ClaudeCode, "CLAUDE_CONFIG_DIR"), (Codex, "CODEX_HOME")):
        host().call(3).write(tmp_path / variable)
        monkeypatch.setenv(variable, str(tmp_path / variable))
    assert inputs(read([])) == [[3], [3]]


@both_hosts
def test_since_until_and_project(tmp_path, host):
    session = host().call(1).wait(1000).call(2).wait(1000).call(3)
    others = host(project=PROJECT + "2").call(4), host(project=PROJECT + "/src", time=START + 9000).call(5)
    assert inputs(reading(tmp_path, session, *others, since=START + 500, until=START + 1500)) == [[2]]
    assert inputs(reading(tmp_path, project=PROJECT)) == [[1, 2, 3], [5]]
    assert inputs(reading(tmp_path, project="project2")) == [[4]]


@both_hosts
def test_damage_is_named_and_the_rest_is_read(tmp_path, host):
    session = host().call(1).raw("{oops").raw("[1]").raw("").raw('{"a":' * 200_000).call(2)
    session.raw({"type": "novel", "message": {"usage": {}}})
    path = session.write(tmp_path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b'\xff\x00\n{"type": "assis')
    found = reading(tmp_path)
    assert inputs(found) == [[1, 2]]
    assert found.damage == [Damage(str(path), torn_last_line=True, bad_lines=4, unknown_rows={"novel": 1})]


def test_files_that_cannot_be_read_are_named(tmp_path):
    (tmp_path / "binary.jsonl").write_bytes(random.Random(1).randbytes(5000))
    (tmp_path / "dangling.jsonl").symlink_to("nowhere")
    (tmp_path / "empty.jsonl").touch()
    os.mkfifo(tmp_path / "pipe.jsonl")
    ClaudeCode().call(1).write(tmp_path)
    found = read([str(tmp_path), str(tmp_path / "missing")])
    assert inputs(found) == [[1]]
    named = [os.path.basename(each.path) for each in found.damage if each.error]
    assert named == ["binary.jsonl", "dangling.jsonl", "missing", "pipe.jsonl"]


def fields(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from fields(value[key])


def test_a_field_of_any_type_spoils_no_other_file(tmp_path):
    chance = random.Random(7)
    odd = [None, True, -1, 10**400, float("nan"), "", "\ud83d", [], [[1], {}], {}, {"type": []}]
    claude = ClaudeCode().prompt("/go").call().tool("Read", "x", file_path="a", limit=3).compact()
    codex = Codex().prompt("Go").shell("ls", "x").shell("ls", "x", script=True).compact().subagent().call()
    old = Codex(records=False).call().fork().shell("ls", "x", script=True).compact()
    ClaudeCode(time=1).call(777).write(tmp_path)
    for _ in range(300):
        spoiled = copy.deepcopy([claude, codex, old])
        for session in spoiled:
            for holder, key in chance.sample([field for row in session.rows for field in fields(row)], 12):
                holder[key] = chance.choice(odd)
        found = reading(tmp_path, *spoiled, summarise=lambda _, text: len(text.encode()))
        assert [777] in inputs(found)
        assert json.dumps([asdict(each) for each in threads(found)], allow_nan=False, ensure_ascii=False).encode()
        assert all(result.at <= len(each.calls) for each in threads(found) for result in each.results)


def test_progress_rises_to_the_size_of_all_files(tmp_path):
    sessions = ClaudeCode().call().tool("Read", "x" * 900_000).call(), Codex().call()
    size = sum(session.write(tmp_path).stat().st_size for session in sessions)
    steps = []
    reading(tmp_path, on_progress=lambda *step: steps.append(step))
    assert (steps, len(steps), steps[-1]) == (sorted(steps), 3, (size, size))


def test_one_row_gives_a_tool_calls_input():
    (edit,) = claude_rows.tool_calls(ClaudeCode().call().tool("Edit", "", file_path="a", new_string="b").rows[1])
    assert (edit.kind, edit.target, edit.input) == ("edit", "a", {"file_path": "a", "new_string": "b"})
    (shell,) = codex_rows.tool_calls(Codex().shell("make", "").rows[2])
    assert (shell.kind, shell.target, shell.input) == ("shell", "make", {"cmd": "make"})


def test_the_row_parsers_import_little():
    code = (
        "import sys; before = set(sys.modules); import boundrun.hosts.claude_code.rows, boundrun.hosts.codex.rows;"
        "print(*set(sys.modules) - before)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "boundrun.hosts.rows" in loaded
    assert not loaded & {"dataclasses", "typing", "json", "re", "pathlib", "datetime", "boundrun.audit.model"}


def test_a_label_never_ends_in_half_a_credential():
    assert label("x" * 280 + " " + TOKEN + " and more") == "x" * 280 + " "
