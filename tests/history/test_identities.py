"""What counts as one failure, and as the same one, in the formats of tools other than pytest and jest."""

import json
from itertools import chain, zip_longest
from pathlib import Path

import pytest

from boundrun.base.settings import Settings
from boundrun.history import compare
from boundrun.history.snapshot import Fresh
from boundrun.rules.catalogue import Catalogue
from boundrun.store.record import Record
from boundrun.summary.engine import read

SAMPLES = Path(__file__).parents[1] / "samples"
TRACE = "Traceback (most recent call last):\n  File \"app.py\", line 7, in retry\n    rows['k']\nKeyError: 'k'\n"
GO_END = "FAIL\nFAIL\tex.com/g\t0.004s\n"


def analysed(text, argv=(), exit=1):
    return read([text.encode()], Catalogue(Settings(), list(argv)), exit=exit)


def snapshot(text, argv=()):
    return Fresh(analysed(text, argv), Record(argv=list(argv), cwd="/app"))


def compared(before, after):
    return compare.Comparison([one for one in before.snapshot.failures if one.is_test], before.snapshot, after)


def labels(failures):
    return [failure.label for failure in failures]


def go_verbose(**verdicts):
    runs = "".join(f"=== RUN   TestSum/{name}\n    a_test.go:3: opening {name}\n" for name in verdicts)
    ends = "".join(f"    --- {verdict}: TestSum/{name} (0.00s)\n" for name, verdict in verdicts.items())
    return f"=== RUN   TestSum\n{runs}--- FAIL: TestSum (0.00s)\n{ends}{GO_END}"


def as_events(text):
    events = ({"Action": "output", "Package": "ex.com/g", "Output": line} for line in text.splitlines(keepends=True))
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


@pytest.mark.parametrize("form", [str, as_events])
def test_subtests_are_failures_and_their_parent_is_not(form):
    before, after = snapshot(form(go_verbose(a="FAIL", b="PASS"))), snapshot(form(go_verbose(a="PASS", b="FAIL")))
    change = compared(before, after)
    assert (change.counts(), labels(change.fixed)) == ("1 fixed, 1 new", ["TestSum/a"])
    assert change.new[0].headline == "a_test.go:3: opening b"


def test_tests_that_speak_in_turns_are_one_failure_each():
    found = snapshot((SAMPLES / "go_test/parallel-verbose/output.log").read_text()).snapshot.failures
    assert [(one.label, one.headline.partition(": ")[2]) for one in found] == [
        ("TestP", "parent is off by 3"),
        ("TestP/a", "no row for key"),
        ("TestP/b", "socket was closed"),
    ]


def test_a_verdict_in_a_later_package_excuses_nothing():
    crash = "=== RUN   TestNew\npanic: test timed out after 1s\n\ngoroutine 7 [running]:\n" + GO_END
    found = snapshot(crash + "=== RUN   TestNew\n--- PASS: TestNew (0.00s)\nok  \tex.com/h\t0.004s\n").snapshot.failures
    assert "test timed out" in found[0].headline and found[0].tool == "go_crash"


def test_a_shared_first_message_does_not_make_one_cause():
    text = "".join(
        f"--- FAIL: {name} (0.00s)\n    a_test.go:3: start\n    a_test.go:9: {said}\n"
        for name, said in (("TestA", "no row for key"), ("TestB", "socket was closed"))
    )
    listed = [(cause["headline"], cause["count"]) for cause in analysed(text + GO_END).cause_list()]
    assert listed == [("a_test.go:9: no row for key", 1), ("a_test.go:9: socket was closed", 1)]


@pytest.mark.parametrize(("flag", "counts"), [("-failfast", "1 new, 1 not reached"), ("-short", "1 fixed, 1 new")])
def test_a_flag_that_stops_at_the_first_failure_fixes_nothing(flag, counts):
    runs = (f"--- FAIL: {name} (0.00s)\n    a_test.go:3: no\n{GO_END}" for name in ("TestB", "TestA"))
    assert compared(*(snapshot(text, ["go", "test", flag]) for text in runs)).counts() == counts


def test_a_failing_test_shows_that_the_build_was_fixed():
    broken = snapshot("./a_test.go:4:9: undefined: nope\nFAIL\tex.com/g [build failed]\n")
    assert compared(broken, snapshot(go_verbose(a="FAIL"))).counts() == "1 fixed, 1 new"


def test_equal_titles_in_two_suites_are_two_tests():
    def mocha(suite):
        head = f"  1 passing (9ms)\n  1 failing\n\n  1) cart\n       {suite}\n         works:\n"
        return snapshot(head + "     Error: no\n      at Context.<anonymous> (test/a.js:2:69)\n")

    change = compared(mocha("add"), mocha("remove"))
    assert (labels(change.fixed), labels(change.new)) == (["cart › add › works"], ["cart › remove › works"])


def test_a_file_that_does_not_load_is_one_failure():
    text = "\n Exception during run: /shop/a.js:2\nlet (\n    ^\n\nSyntaxError: Unexpected token '('\n"
    found = snapshot(text + "    at wrapSafe (node:internal/modules/cjs/loader:1464:18)\n").snapshot.failures
    assert labels(found) == ["a.js SyntaxError: Unexpected token '('"]


def test_equal_names_in_two_binaries_are_two_tests():
    def cargo(file):
        head = f"     Running {file} (target/debug/deps/x-a35a)\n\nrunning 1 test\ntest a ... FAILED\n\nfailures:\n\n"
        body = f"---- a stdout ----\nthread 'a' panicked at {file}:1:16:\nno\n\n"
        return snapshot(head + body + "test result: FAILED. 0 passed; 1 failed; 0 ignored\n")

    assert len(compared(cargo("tests/one.rs"), cargo("tests/two.rs")).new) == 1


def test_logged_traces_are_not_counted_beside_failing_tests():
    failure = f"{'=' * 70}\nFAIL: test_a (t.A.test_a)\n{'-' * 70}\nAssertionError: 2 != 1\n\n"
    text = TRACE * 3 + failure + "Ran 4 tests in 0.012s\n\nFAILED (failures=1)\n"
    assert labels(snapshot(text).snapshot.failures) == ["test_a (t.A.test_a)"]
    assert len(snapshot(text + TRACE).snapshot.failures) == 2


@pytest.mark.parametrize(
    ("text", "exit", "passing"),
    [
        (TRACE + "Ran 4 tests in 0.012s\n\nOK\n", 0, True),
        (TRACE + "Ran 4 tests in 0.012s\n\nOK\n", 1, False),
        (TRACE + "Ran 4 tests in 0.012s\n\nFAILED (errors=1)\n", 0, False),
        ("Ran 4 tests in 0.012s\n\nOK\n" + TRACE, 0, False),
    ],
)
def test_a_trace_that_a_passing_test_logged_is_a_warning(text, exit, passing):
    analysis = analysed(text, exit=exit)
    assert analysis.is_passing == passing
    assert analysis.cause_list()[0]["severity"] == ("warning" if passing else "error")


def go_package(package, verbose=False, **verdicts):
    lines = []
    for name, verdict in verdicts.items():
        said, ended = ["    a_test.go:3: no\n"] * (verdict == "FAIL"), f"--- {verdict}: {name} (0.00s)\n"
        lines += [f"=== RUN   {name}\n", *said, ended] if verbose else [ended, *said] * (verdict == "FAIL")
    return "".join(lines) + f"{'FAIL' if 'FAIL' in verdicts.values() else 'ok  '}\t{package}\t0.004s\n"


def as_mixed_events(**packages):
    streams = [as_events(text).replace("ex.com/g", name).splitlines(keepends=True) for name, text in packages.items()]
    return "".join(chain.from_iterable(zip_longest(*streams, fillvalue="")))


@pytest.mark.parametrize("form", ["plain", "verbose", "events"])
def test_equal_names_in_two_packages_are_two_tests(form):
    def run(**verdicts):
        texts = {name: go_package(name, form != "plain", TestNew=verdict) for name, verdict in verdicts.items()}
        return snapshot(as_mixed_events(**texts) if form == "events" else "".join(texts.values()))

    assert labels(run(cart="FAIL", tax="FAIL").snapshot.failures) == ["cart TestNew", "tax TestNew"]
    change = compared(run(cart="FAIL", tax="PASS"), run(cart="PASS", tax="FAIL"))
    assert (labels(change.fixed), labels(change.new)) == (["cart TestNew"], ["tax TestNew"])


@pytest.mark.parametrize(
    ("cart", "counts"),
    [
        (go_package("cart", TestA="PASS"), "1 fixed"),
        (go_package("cart", verbose=True, TestA="PASS"), "1 fixed"),
        (go_package("cart", verbose=True, TestA="SKIP"), "1 not reached"),
        (go_package("cart", verbose=True, TestB="PASS"), "1 not reached"),
        ("ok  \tcart\t0.004s [no tests to run]\n", "1 not reached"),
        ("?   \tcart\t[no test files]\n", "1 not reached"),
        ("", "1 not reached"),
    ],
)
def test_a_deleted_or_skipped_test_is_not_fixed(cart, counts):
    before = snapshot(go_package("cart", TestA="FAIL"))
    after = Fresh(analysed(cart + go_package("tax", "RUN" in cart, TestA="PASS"), exit=0), Record(cwd="/app"))
    assert compared(before, after).counts() == counts
