"""What a conversation is assumed to know, and when that ends."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from boundrun.read.change import diff, lines_of
from boundrun.read.rereads import forget
from boundrun.store import reads
from support import BOUNDRUN, TOKEN, as_json, boundrun, needs_linux

TEXT = "".join(f"def price_{n}():\n    return {n}\n" for n in range(300))
EDITED = TEXT.replace("return 150\n", "return -150\n")
ONE = {"CLAUDE_CODE_SESSION_ID": "one"}


@pytest.fixture(autouse=True)
def file(scratch):
    Path("a.py").write_text(TEXT)
    return Path("a.py")


def read(*options, name="a.py", env=ONE):
    return boundrun("read", name, *options, env=env).stdout


def kind(*options, name="a.py", env=ONE):
    return as_json("read", name, "--json", *options, env=env)["kind"]


def copies(root):
    return sorted(root.glob("reads/*.copy"))


def test_a_reread_is_one_line_or_the_diff(file):
    assert read() == TEXT
    assert read() == "[boundrun] unchanged since your last read. Whole: boundrun read a.py --full\n"
    file.write_text(EDITED)
    change = read()
    assert len(change) < 800
    assert "boundrun read a.py --full" in change
    assert "\n-    return 150\n+    return -150\n" in change
    assert kind(name=file.resolve()) == "unchanged"
    assert read("--full") == read(env={"CODEX_THREAD_ID": "two"}) == EDITED


def test_long_lines_around_an_edit_do_not_swell_the_diff(file):
    prose = "word " * 300 + "\n"
    file.write_text(prose * 5 + "old\n" + prose * 5)
    read()
    file.write_text(prose * 5 + "new\n" + prose * 5)
    assert read().endswith("--full\n@@ -6,1 +6,1 @@\n-old\n+new\n")


def test_a_rewritten_file_comes_whole(file):
    read()
    file.write_text(TEXT.replace("return", "yield"))
    assert read() == file.read_text()
    assert kind() == "unchanged"


@pytest.mark.parametrize("env", [{}, {**ONE, "BOUNDRUN_REREAD": "false"}])
def test_without_a_conversation_or_the_setting_nothing_is_kept(scratch, env):
    assert read(env=env) == read(env=env) == TEXT
    assert copies(scratch.state) == []


@pytest.mark.parametrize("part", [["--outline"], ["--lines", "1:9"], ["--symbol", "price_1"], ["--budget", "100"]])
def test_a_part_is_not_the_file(part):
    assert "price_1" in read(*part)
    assert read() == TEXT


@pytest.mark.parametrize(("times", "then"), [(3, "unchanged"), (4, "outline")])
def test_a_long_file_is_known_after_full_unless_the_host_cut_it(file, times, then):
    file.write_text(TEXT * times)
    assert kind() == kind() == "outline"
    read("--full")
    assert kind() == then


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize(
    "form",
    [
        "{} > copy",
        "{} > /dev/null 2>&1",
        *(
            pytest.param(form, marks=needs_linux("pipes are told apart through /proc"))
            for form in ("{} | cat > copy", "({}; :) 2>&1 | cat > copy", 'printf "%s\\n" "$({})" > copy')
        ),
    ],
)
def test_a_pipeline_or_a_file_gets_the_text_and_is_not_the_reader(shell, form):
    def run(form):
        script = form.format(shlex.join([*BOUNDRUN, "read", "a.py"]))
        return subprocess.run([shell, "-c", script], env=os.environ | ONE, capture_output=True, text=True).stdout

    run(form)
    assert run("{} && :") == TEXT
    run(form)
    assert "copy" not in form or Path("copy").read_text() == TEXT
    assert "unchanged" in run("{} && :")


def test_forgetting_touches_one_conversation():
    other = {"CLAUDE_CODE_SESSION_ID": "two"}
    read(), read(env=other)
    forget("one")
    assert [kind(), kind(), kind(env=other)] == ["whole", "unchanged", "unchanged"]


def test_forgetting_reaches_a_sandbox_whose_folder_the_hook_cannot_see(scratch):
    (scratch.tmp / "inner").mkdir()
    sandbox = {**ONE, "TMPDIR": str(scratch.tmp / "inner")}
    scratch.state.mkdir()
    (scratch.state / "reads").touch()  # unwritable even for root
    assert [kind(env=sandbox), kind(env=sandbox)] == ["whole", "unchanged"]
    (scratch.state / "reads").unlink()
    forget("one")
    assert len(list(scratch.tmp.glob("inner/*/reads/*.copy"))) == 1
    assert kind(env=sandbox) == "whole"


@pytest.mark.parametrize(
    ("variable", "place", "row"),
    [
        ("CLAUDE_CODE_SESSION_ID", ".claude/projects/p/one.jsonl", '{"type":"system","subtype":"compact_boundary"}\n'),
        ("CODEX_THREAD_ID", ".codex/sessions/2026/01/02/rollout-0-one.jsonl", '{"type":"compacted","payload":{}}\n'),
    ],
)
def test_a_compaction_in_the_transcript_ends_it_without_hooks(scratch, variable, place, row):
    env, transcript = {variable: "one"}, scratch.home / place
    transcript.parent.mkdir(parents=True)
    transcript.write_text(row)
    read(env=env)
    talk = row + '{"text":"' + row.strip().replace('"', '\\"') + '"}\n'
    transcript.write_text(talk)
    assert kind(env=env) == "unchanged"
    transcript.write_text(talk + " " * ((1 << 20) - 12) + row)
    assert [kind(env=env), kind(env=env)] == ["whole", "unchanged"]
    transcript.write_text("")
    assert kind(env=env) == "whole"


@pytest.mark.parametrize(
    ("name", "extra"),
    [
        *((name, "") for name in (".env", ".env.local", "prod.env", ".netrc", ".npmrc", "id_ed25519", "tls.key")),
        *((name, "") for name in ("credentials", "client_secret_1.json", ".ssh/config", "link.txt")),
        ("notes.txt", "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n"),
        ("settings.py", f"KEY = '{TOKEN}'\n"),
    ],
)
def test_files_of_secrets_are_never_kept(scratch, name, extra):
    os.mkdir(".ssh")
    os.symlink(".env", "link.txt")
    Path(name).write_text(TEXT + extra)
    assert [kind(name=name), kind("--redact", name=name)] == ["whole", "whole"]
    assert copies(scratch.state) == []


def test_a_copy_is_private_and_distrusted_once_damaged(scratch):
    read()
    [copy] = copies(scratch.state)
    assert (copy.stat().st_mode & 0o777, copy.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    for damage in (lambda data: data[:-5], lambda data: b"9" + data[1:], lambda data: b""):
        copy.write_bytes(damage(copy.read_bytes()))
        assert read() == TEXT


def test_copies_expire_and_are_pruned(scratch):
    shutil.copy("a.py", "b.py")
    read(), read(name="b.py")
    for copy in copies(scratch.state):
        os.utime(copy, (0, 0))
    assert read() == TEXT
    boundrun("prune")
    assert len(copies(scratch.state)) == 1
    boundrun("prune", "--all")
    assert copies(scratch.state) == []


def test_copies_are_limited_in_size_and_number(scratch):
    assert not reads.Copy("one", "large", 14).save("x" * reads.LARGEST_COPY_BYTES, {})
    for number in range(reads.MOST_COPIES + 3):
        assert reads.Copy("one", str(number), 14).save("x", {})
    assert len(copies(scratch.state)) == reads.MOST_COPIES


def patched(text, hunks):
    old, new, done = lines_of(text), [], 0
    parts = re.split(r"(?m)^@@ -(\d+),(\d+) \+(\d+),(\d+) @@\n", hunks)[1:]
    for *numbers, body in zip(*[iter(parts)] * 5, strict=True):
        start, count, new_start, new_count = map(int, numbers)
        rows = [row.partition("\n\\")[0] for row in re.findall(r".*\n(?:\\ No newline.*\n)?", body)]
        start -= count > 0
        assert start >= done
        assert old[start : start + count] == [row[1:] for row in rows if row[0] != "+"]
        new += old[done:start]
        added = [row[1:] for row in rows if row[0] != "-"]
        assert (len(new) + (new_count > 0), len(added)) == (new_start, new_count)
        new, done = new + added, start + count
    return "".join(new + old[done:])


def test_applying_the_diff_gives_the_file():
    chance = random.Random(7)
    words = ["", "a", "b", "}", "-- x", "@@ y", "\f", "é\u2028", "long " * 20, "longer " * 40]
    for _ in range(1500):
        lines = chance.choices(words, k=chance.randrange(40))
        old = "\n".join(lines)
        for _ in range(chance.randrange(5)):
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randrange(3)] = chance.choices(words, k=chance.randrange(3))
        new = "\n".join(lines)
        assert patched(old, diff(old, new, 1 << 20)) == new


def test_a_diff_of_repeated_lines_is_small_or_given_up():
    lines = random.Random(7).choices(["a\n", "b\n"], k=100_000)
    old = "".join(lines)
    lines[10], lines[-10] = "c\n", "c\n"
    assert len(diff(old, "".join(lines), 1 << 20)) < 120
    assert diff(old, "".join(reversed(lines)), 1 << 20) is None


def call(script, **options):
    script = script.replace("READ", shlex.join([*BOUNDRUN, "read"]))
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(["bash", "-c", script], env=os.environ | ONE, text=True, **options).stdout


@pytest.mark.parametrize(
    "script", ["READ a.py >out 2>&1", "READ a.py; READ b.py", "READ b.py; READ a.py", "cat b.py && READ a.py"]
)
def test_a_read_that_may_not_have_arrived_counts_for_nothing(script):
    Path("b.py").write_text(TEXT * 3)
    call(script)
    assert read() == TEXT


def test_a_call_that_is_only_the_read_counts():
    call("cd . && READ a.py; export DONE=1", stderr=subprocess.STDOUT)
    assert kind() == "unchanged"


@pytest.fixture
def transcript(scratch):
    path = scratch.home / ".claude/projects/shop/one.jsonl"
    path.parent.mkdir(parents=True)
    path.write_text("")
    return path


CLAUDE = ONE | {"CLAUDECODE": "1"}


@pytest.mark.parametrize(("seen", "then"), [(TEXT, "unchanged"), (TEXT[:2000], "whole")])
def test_the_transcript_tells_what_arrived(transcript, seen, then):
    with open("hosts-file", "w") as output:
        subprocess.run([*BOUNDRUN, "read", "a.py"], env=os.environ | CLAUDE, stdout=output, stderr=output)
    result = {"content": [{"type": "tool_result", "content": seen.strip()}]}
    transcript.write_text(json.dumps({"type": "user", "message": result, "toolUseResult": {"stdout": TEXT}}) + "\n")
    assert kind(env=CLAUDE) == then


def test_a_subagent_and_its_parent_do_not_stand_in_for_each_other(transcript):
    own = transcript.with_suffix("") / "subagents/agent-1.jsonl"
    own.parent.mkdir(parents=True)
    Path("b.py").write_text(TEXT)
    assert kind(name="b.py", env=CLAUDE) == "whole"
    own.write_text('{"type": "user", "message": {"content": "Look."}}\n')
    assert [kind(env=CLAUDE), kind(name="b.py", env=CLAUDE)] == ["whole", "whole"]
    own.write_text('{"type": "assistant", "message": {"stop_reason": "end_turn"}}\n')
    assert [kind(env=CLAUDE), kind(name="b.py", env=CLAUDE)] == ["whole", "unchanged"]


@needs_linux("an inherited file is told from a redirection through /proc")
@pytest.mark.parametrize(("way", "then"), [("", "unchanged"), ("> copy", "whole")])
def test_a_host_may_give_each_stream_a_file_of_its_own(transcript, way, then):
    script = f"{shlex.join([*BOUNDRUN, 'read', 'a.py'])} {way}; :"
    with open("out", "w") as out, open("errors", "w") as errors:
        subprocess.run(["bash", "-c", script], env=os.environ | CLAUDE, stdout=out, stderr=errors)
    result = {"content": [{"type": "tool_result", "content": TEXT}]}
    transcript.write_text(json.dumps({"type": "user", "message": result}) + "\n")
    assert kind(env=CLAUDE) == then
