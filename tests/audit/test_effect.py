"""Piped runs, hidden failures and reruns, as `boundrun audit` counts them."""

import json

import pytest
from audit.transcripts import PROJECT, START, ClaudeCode, Codex

from boundrun.audit.checks import Examiner
from boundrun.audit.effect import compared, effect, runs_in
from boundrun.audit.transcripts import read
from boundrun.base.settings import Settings
from boundrun.hosts.conversation import Weights
from boundrun.store import ledger
from boundrun.store.record import Record
from support import as_json

FAILED, PASSED = "=== 1 failed, 4 passed in 0.12s ===\n", "=== 5 passed in 0.12s ===\n"
NOTE = "[boundrun] `pytest` ended with exit 1. `tail` left out:\nE  assert 1 == 2\n"
CUT_SHORT = "[boundrun] `pytest` ended (cut short when `head` stopped reading)."


def ran(talk, command, output=PASSED, failed=False):
    return talk.call().tool("Bash", "Exit code 1\n" * failed + output, failed, command=command)


@pytest.fixture
def runs(tmp_path):
    def of(*transcripts):
        for transcript in transcripts:
            transcript.write(tmp_path)
        return runs_in(read([str(tmp_path)], examine=Examiner(Settings())).conversations, Weights())

    return of


@pytest.mark.parametrize(
    ("command", "piped"),
    [
        ("pytest -q 2>&1 | tail -5", True),
        ("cd api && CI=1 timeout 60 npm run test:unit |& grep -v ok | head", True),
        ("(go vet ./... && go test ./...) 2>&1 | tail", True),
        ("uv run python3.12 -m pytest " + "tests/a.py " * 40 + "| tail", True),
        ("./gradlew assemble | tee log", True),
        ("boundrun --budget 500 cargo build | tail", True),
        ("python3 run_tests.py", False),
        ("PYTHONPATH=. /opt/env/bin/python tests/runtests.py admin", False),
        ("git diff | head; make", False),
        ("pytest -k 'a | b' || true", False),
        ("boundrun -- npx tsc --noEmit > log", False),
        ("cat tests/test_a.py | head", None),
        ("grep -rn pytest . | tail", None),
        ("npm install jest | tail", None),
        ("pytest --version", None),
        ("test -f a && echo yes", None),
        ("python -c 'import test'", None),
        ("git commit -m 'make test' | tail", None),
        ("cat > a.sh <<E\npytest | tail\nE", None),
        ("boundrun show k3f9 --test a | head", None),
    ],
)
def test_which_commands_are_runs_and_which_of_them_are_piped(runs, command, piped):
    assert [run.check.piped for run in runs(ran(ClaudeCode(), command))] == ([] if piped is None else [piped])


@pytest.mark.parametrize(
    ("command", "output", "status", "failed", "hidden"),
    [
        ("pytest | tail -1", FAILED, False, True, True),
        ("npm test | tail -3", "Tests:       2 failed, 140 passed, 142 total\nTime: 1 s\n", False, True, True),
        ("go test ./... | grep FAIL", "--- FAIL: TestA (0.00s)\nFAIL\n", False, True, True),
        ("go test | tail -3", "\ttesting.go:2101 +0x3a8\nFAIL\tshop/cart\t0.3s\nFAIL", False, True, True),
        ("go test | tail -3", "ok  \tshop/errors\t0.3s", False, False, False),
        ("python -m unittest 2>&1 | tail -3", "Ran 9 tests in 0.4s\n\nFAILED (failures=1)\n", False, True, True),
        ("go build ./... 2>&1 | head", "# shop\n./a.go:3:2: declared and not used: x\n", False, True, True),
        ("cargo build 2>&1 | tail -1", "error: could not compile `shop` (lib)\n", False, True, True),
        ("pytest | tail", "ERROR: the test logs this\n" + PASSED, False, False, False),
        ("cargo test | tail -1", "test result: ok. 3 passed; 0 failed; 0 ignored\n", False, False, False),
        ("pytest | grep FAILED", "", True, False, False),
        ("set -o pipefail; pytest | tail -1", FAILED, True, True, False),
        ("pytest", FAILED, True, True, False),
        ("pytest | tail -1", FAILED + NOTE, False, True, False),
        ("pytest | head -1", f"F.\n{CUT_SHORT} `head` left out:\nE  assert 1 == 2\n", False, True, False),
        ("pytest | head -1", f"..\n{CUT_SHORT}\n", False, False, False),
        ("boundrun pytest | tail -1", "[boundrun] exit 1, 2s, 5 of 90 lines.\n", False, True, False),
    ],
)
def test_a_failure_is_hidden_unless_the_status_or_boundrun_tells_of_it(runs, command, output, status, failed, hidden):
    (run,) = runs(ran(ClaudeCode(), command, output, status))
    assert (run.check.failed, run.check.hidden) == (failed, hidden)


@pytest.mark.parametrize(
    ("between", "again", "is_rerun"),
    [
        (lambda talk: talk, "pytest -q 2>&1 | grep -B5 Error", True),
        (lambda talk: talk.call().tool("Read", "x", file_path="a"), "pytest tests/test_a.py > /tmp/log", True),
        (lambda talk: ran(talk, "git diff | head; ls 2>/dev/null"), "pytest -q", True),
        (lambda talk: talk, "make", False),
        (lambda talk: talk, "cd other && pytest -q", False),
        (lambda talk: talk, "sed -i s/a/b/ a.py && pytest -q", False),
        (lambda talk: talk.call().tool("Edit", "", file_path="a"), "pytest -q", False),
        (lambda talk: talk.call().tool("Agent", "Fixed."), "pytest -q", False),
        (lambda talk: ran(talk, "cat > a.py <<E\nx\nE"), "pytest -q", False),
        (lambda talk: ran(talk, "python fix.py"), "pytest -q", False),
        (lambda talk: ran(talk, "ruff check --fix ."), "pytest -q", False),
        (lambda talk: talk.prompt("I have fixed it."), "pytest -q", False),
    ],
)
def test_what_is_a_rerun_with_no_edit_between(runs, between, again, is_rerun):
    first, *_, last = runs(ran(between(ran(ClaudeCode(), "pytest -q | tail -1", FAILED)), again))
    assert (first.was_run_again, last.rerun_cost is not None) == (is_rerun, is_rerun)


def test_after_a_pass_only_the_same_command_is_a_rerun_and_it_costs_a_call_and_its_rent(runs):
    talk = ran(ran(ClaudeCode(), "pytest a.py"), "pytest").call(input=0, read=50_000, output=100)
    talk.tool("Bash", "x" * 400, command="pytest | wc").call(input=0, read=50_000, write=200)
    assert [run.rerun_cost for run in runs(talk)] == [None, None, 5000 + 500 + 100 * 1.25]


def test_codexs_polls_are_one_run_and_a_script_that_edits_is_no_rerun(runs):
    talk = Codex()
    for name, given, head in (
        ("exec_command", {"cmd": "pytest | tail"}, "Process running with session ID 7\nOutput:\n"),
        ("write_stdin", {"session_id": 7}, "Process exited with code 0\nOutput:\n" + FAILED),
    ):
        ask = {"type": "function_call", "name": name, "arguments": json.dumps(given), "call_id": name}
        answer = {"type": "function_call_output", "call_id": name, "output": f"Chunk ID: a\n{head}"}
        talk.call(asks=[ask], then=[("response_item", answer)])
    talk.item(type="FileChange", changes={"a.py": {}}).shell("pytest", PASSED, script=True).shell("pytest", PASSED)
    assert [(run.check.hidden, run.rerun_cost is not None) for run in runs(talk)] == [
        (True, False),
        (False, False),
        (False, True),
    ]


def day(set_up, time=START, failures=8):
    """Each failure is piped. Without boundrun it is run again."""
    talk = ClaudeCode(time=time)
    for _ in range(failures):
        ran(talk, "pytest | tail -1", FAILED + NOTE * set_up)
        if not set_up:
            ran(talk, "pytest | tail -40", FAILED)
        ran(talk.call().tool("Edit", "", file_path="a"), "pytest | tail -1").prompt("Next")
    return talk


def test_boundruns_note_marks_the_whole_conversation_and_naming_it_only_that_run(runs):
    by_hand = ran(ran(ClaudeCode(time=START + 900), "boundrun -- pytest", "[boundrun] exit 0, 1s.\n"), "make")
    assert [run.with_boundrun for run in runs(day(True, failures=1), by_hand)] == [True, True, True, False]


def test_a_conversation_whose_pipes_all_passed_is_known_by_the_store(scratch):
    for name in ("watched", "other"):
        ran(ClaudeCode(name), "pytest | tail -1").write(scratch.home / ".claude")
    ledger.note(ledger.PIPED, Record(argv=["pytest"], id="k3f9a", cwd=PROJECT, conversation="watched"))
    ledger.note(ledger.RUN, Record(argv=["make"], id="k3f9b", cwd=PROJECT, conversation="other"))
    found = as_json("audit", "--json")["effect"]
    assert (found["with_boundrun"]["runs"], found["without_boundrun"]["runs"]) == (1, 1)


def test_many_runs_of_one_conversation_are_too_few(runs):
    found = runs(day(False, failures=40), day(True, failures=40))
    assert set(effect(found)["verdicts"].values()) == {"too few to tell"}
    assert compared(before=found, after=[])["after"]["piped"] == {"count": 0, "of": 0, "rate": None, "too_few": True}


def test_the_rates_with_and_without_boundrun_and_across_a_date(scratch, cli):
    for number in range(6):
        day(number > 2, START + number * 86_400).write(scratch.home / ".claude")
    found = as_json("audit", "--json", "--split", "2026-03-05 00:00Z")
    without, verdicts = found["effect"]["without_boundrun"], found["effect"]["verdicts"]
    assert without["hidden_failures"] == {"count": 48, "of": 48, "rate": 1, "too_few": False}
    assert (without["reruns"]["count"], without["reruns"]["of"]) == (24, 72)
    assert [verdicts[name] for name in ("piped", "hidden_failures", "reruns")] == [
        "no clear difference",
        "lower",
        "lower",
    ]
    across = found["split"]["effect"]
    assert (across["before"], across["after"]) == (without, found["effect"]["with_boundrun"])
    lines = [" ".join(line.split()) for line in cli("audit", "--split", "2026-03-05 00:00Z").stdout.splitlines()]
    assert lines.count("failures that a pipe hid 48 of 48 (100%) 0 of 24 (0%) lower") == 2
