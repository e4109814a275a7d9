"""A failure is followed from the first red run to the green one, with real pytest, whatever the command."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import as_json, boundrun, sh

PYTEST = [sys.executable, "-B", "-m", "pytest", "-o", "cache_dir=.cache"]


def write(name, **tests):
    """Each test's body."""
    Path("tests").mkdir(exist_ok=True)
    bodies = (f"def test_{test}():\n    {body}\n" for test, body in tests.items())
    Path(f"tests/test_{name}.py").write_text("import pytest\n" + "".join(bodies))


def notes(*argv):
    lines = boundrun("--", *argv).stdout.splitlines()
    return " / ".join(
        re.sub(r"since \w+", "since", line[11:])
        for line in lines
        if line.startswith("[boundrun] ") and "show" not in line
    )


@pytest.fixture(params=[[], ["-q"], ["-v"]], ids=["plain", "quiet", "verbose"])
def run(request):
    return lambda *words: notes(*PYTEST, *request.param, *words)


@pytest.fixture
def one_is_fixed(run):
    write("a", one="assert 1 == 2", two="assert 3 == 4", fine="pass")
    write("b", three="assert 5 == 6", good="pass")
    assert run() == ""
    write("a", one="pass", two="assert 3 == 4", fine="pass")


@pytest.mark.usefixtures("one_is_fixed")
@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["tests/test_a.py"], "1 fixed, 1 unchanged, 1 known failure not tried"),
        (["tests/test_a.py::test_one"], "1 fixed, 2 known failures not tried"),
        (["-k", "test_one"], "1 fixed, 2 known failures not tried"),
        (["--lf"], "1 fixed, 2 unchanged"),
        (["tests", "--tb=short"], "1 fixed, 2 unchanged"),
    ],
)
def test_a_narrower_run_says_what_is_fixed_and_what_it_did_not_try(run, words, said):
    assert run(*words) == f"since: {said}. Fixed: tests/test_a.py::test_one"
    assert [one["name"] for one in as_json("diff", "--json")["fixed"]] == ["tests/test_a.py::test_one"]


@pytest.mark.usefixtures("one_is_fixed")
@pytest.mark.parametrize(
    "words",
    [
        ["tests/test_b.py"],
        ["tests/test_a.py::test_fine"],
        ["-k", "not one"],
        ["--deselect", "tests/test_a.py::test_one"],
        ["--ignore=tests/test_a.py"],
    ],
)
def test_a_run_that_left_it_out_does_not_call_it_fixed(run, words):
    said = run(*words)
    assert "not tried" in said and "ixed" not in said


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("target", ["test", "unit-tests"])
@pytest.mark.usefixtures("one_is_fixed")
def test_behind_make(target):
    Path("Makefile").write_text(f"{target}:\n\t{' '.join(PYTEST)} -q\n")
    assert "1 fixed, 2 unchanged" in notes("make", target)


def test_a_wider_run_clears_a_narrow_ones_failure_from_the_brief(run):
    write("a", one="assert 1 == 2", fine="pass")
    run("tests/test_a.py::test_one")
    assert "test_one" in boundrun("brief").stdout
    write("a", one="pass", fine="pass")
    assert "1 fixed" in run()
    assert "Failed" not in boundrun("brief").stdout and run() == ""


@pytest.mark.parametrize(
    "tests", [{"one": "pytest.skip()", "new": "pass"}, {"new": "pass"}, {"one": "pytest.xfail()", "new": "pass"}]
)
def test_skipped_or_deleted_is_not_fixed(run, tests):
    write("a", one="assert 1 == 2", fine="pass")
    run()
    write("a", **tests, fine="pass")
    assert "ixed" not in run()


def test_a_fix_in_an_ignored_module_is_not_flaky():
    write("a", one="import local; assert local.N == 2")
    Path("tests/local.py").write_text("N = 1\n")
    Path(".gitignore").write_text("local.py\n.cache\n")
    subprocess.run(
        sh("git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm x"), check=True
    )
    notes(*PYTEST)
    Path("tests/local.py").write_text("N = 2\n")
    assert notes(*PYTEST) == "since: 1 fixed. Fixed: tests/test_a.py::test_one"


def replay(text, status=1):
    Path("out").write_text(text)
    Path("job").write_text(f"cat out; exit {status}")
    return boundrun("--", "sh", "job").stdout


def report(*failures, more=()):
    lines = [
        "=== test session starts ===",
        *(f"t.py::test_ok{n} PASSED" for n in range(200)),
        *more,
        "=== FAILURES ===",
    ]
    for name, said in failures:
        lines += [f"___ {name} ___", f"E   {said}", "t.py:3: AssertionError"]
    return "\n".join([*lines, f"=== {len(failures)} failed, 200 passed in 1.0s ===", ""])


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("FAIL test_count\n    assertion: 3 != 4\n", "FAIL test_count\n    assertion: 3 != 5\n", "1 changed"),
        ("FAIL test_count\n    AssertionError: 3\n", "FAIL test_count\n    AssertionError: 5\n", "1 changed"),
        (report(("test_timeout[5s]", "assert 0")), report(("test_timeout[30s]", "assert 0")), "1 new"),
        (report(("test_a", "assert '5s' == '9s'")), report(("test_a", "assert '6s' == '9s'")), "1 changed"),
        (report(("test_a", f"KeyError: '{'a1' * 16}'")), report(("test_a", f"KeyError: '{'7f' * 16}'")), "1 unchanged"),
        (report(("test_a", f"KeyError: {'12' * 16}")), report(("test_a", f"KeyError: {'73' * 16}")), "1 unchanged"),
        (
            "x\n",
            "".join(f"error: expect(a)\n(fail) case {n} [1.2ms]\n" for n in "abcde") + "(fail) case a [3ms]\n",
            "5 new",
        ),
    ],
    ids=["value", "alarming value", "duration in an id", "duration as a value", "id", "digits", "several lines each"],
)
def test_what_counts_as_the_same(before, after, said):
    replay(before)
    assert re.search(rf"since \w+: (1 fixed, )?{said}(, 1 not reached)?[.\n]", replay(after))


def test_a_changed_value_among_many_is_shown():
    failures = [(f"test_n[{n}]", f"assert {n} == {n + 100}") for n in range(9)]
    replay(report(*failures))
    failures[6] = ("test_n[6]", "assert 777 == 106")
    summary = replay(report(*failures))
    assert "1 changed, 8 unchanged" in summary and "777 == 106" in summary


@pytest.mark.parametrize(("count", "said"), [(30_000, "30000 unchanged"), (50_000, None)])
def test_no_cap_is_given_as_a_count(count, said):
    errors = "".join(f"src/m{n % 50}.py:{n}:1: F821 undefined name 'x'\n" for n in range(count))
    replay(errors)
    assert next(iter(re.findall(r"since \w+: (.*)", replay(errors))), None) == said


def test_a_print_that_was_just_added_shows_on_the_third_equal_failure():
    old = [f"loading fixture {n} from the disk" for n in range(300)]
    for _ in range(2):
        replay(report(("test_a", "assert 1 == 2"), more=old))
    summary = replay(
        report(("test_a", "assert 1 == 2"), more=[*old[:100], "loading fixture 9999 from the disk", *old[100:]])
    )
    assert all(fact in summary for fact in ("same failure for 3 runs", "fixture 9999", "assert 1 == 2", "t.py:3"))
    assert len(summary) < 1000


@pytest.mark.parametrize("form", ["x", "016X"], ids=["as on Linux", "as on Windows"])
def test_an_object_at_another_address_is_no_news(form):
    log = (Path(__file__).parents[1] / "samples/pytest/fail/output.log").read_text()
    assert "self = <" in log
    for address in (0xA2B51A0, 0xB2C09D0):
        summary = replay(re.sub(r"0x[0-9a-f]{6,}", f"0x{address:{form}}", log))
    assert "unchanged" in summary and "self = <" not in summary


def test_a_hang_names_its_test_and_leaves_no_core():
    write("queue", fine="pass", drains="import queue; queue.Queue().get()")
    script = f"ulimit -c unlimited 2>&-; {' '.join(PYTEST)}; touch went-on"
    result = json.loads(boundrun("--json", "--idle-timeout", 6, *sh(script)).stdout)
    assert result["exit"] == 124 and re.search(r'test_queue.py", line 5 in test_drains', result["summary"])
    assert "pluggy/" not in result["summary"] and not [*Path().glob("core*"), *Path().glob("went-on")]


def test_a_process_that_would_not_answer_is_not_asked():
    result = as_json("--json", "--timeout", 1, sys.executable, "-c", "import time; time.sleep(60)")
    assert (result["exit"], result["signal"]) == (124, "SIGTERM")


def test_a_green_run_after_all_was_fixed_gets_no_note():
    write("a", one="assert 1 == 2", long="print('row\\n' * 900)")
    notes(*PYTEST, "-s")
    write("a", one="pass", long="print('row\\n' * 900)")
    assert "1 fixed" in notes(*PYTEST, "--lf")
    assert notes(*PYTEST, "-s") == ""
