"""Evidence that a summary must not lose, and bulk that it must not carry, in the forms that tools print."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import boundrun

SAMPLES = Path(__file__).parents[1] / "samples"
TABLE = """\
----------|---------|----------|---------|---------|-------------------
File      | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s
----------|---------|----------|---------|---------|-------------------
All files |   61.40 |    71.87 |   56.74 |   61.55 |
 cart.js  |   37.42 |    18.57 |      40 |   37.42 | 7
----------|---------|----------|---------|---------|-------------------
"""
PYTHON_TABLE = """\
================================ tests coverage ================================
_______________ coverage: platform linux, python 3.11.7-final-0 ________________

Name      Stmts   Miss  Cover
-----------------------------
cart.js      40     25  37.42%
-----------------------------
TOTAL        40     25    37%
"""
TAPE = "TAP version 13\n# cart\n" + "".join(f"ok {n} should be deeply equivalent\n" for n in range(1, 100))
TAPE_TOTALS = "\n1..99\n# tests 99\n# pass  99\n"
NODE = "✔ adds an item to the cart (0.1ms)\n" * 80 + "ℹ tests 80\nℹ duration_ms 5\n"
PYTEST = "=== test session starts ===\n" + "test_cart.py::test_add PASSED\n" * 80
JEST = "PASS cart.test.js\n" + "    ✓ adds an item to the cart\n" * 80
CRASH = "TypeError: no total\n    at total (/app/cart.js:3:9)\n"
# Each runner's output before a failure, the failure, and what follows it.
COVERED = {
    "tape": (TAPE, "not ok 100 no total\n  ---\n    operator: ok\n  ...\n", TAPE_TOTALS + TABLE),
    "tape that crashes": (
        TAPE,
        f"/app/cart.js:3\n  throw error;\n  ^\n\n{CRASH}\nNode.js v20.1.0\n",
        TAPE_TOTALS + TABLE,
    ),
    "node": (NODE, "✖ failing tests:\n\n✖ total (1ms)\n  TypeError: no total\n", TABLE),
    "jest": (JEST, "  ● cart › total\n\n    TypeError: no total\n\n", TABLE + "Test Suites: 1 total\n"),
    "pytest": (PYTEST, "=== FAILURES ===\n___ test_total ___\nE   no total\n", PYTHON_TABLE + "80 passed in 0.1s\n"),
}


def summary(output, exit, **options):
    return boundrun.summarize(output, exit=exit, **options).summary


def run_unittest(source, folder):
    (folder / "test_it.py").write_text(source)
    done = subprocess.run([sys.executable, "-m", "unittest", "test_it"], cwd=folder, capture_output=True, text=True)
    return summary(done.stderr, done.returncode)


@pytest.mark.parametrize("runner", COVERED)
def test_coverage_is_shown_only_if_no_test_failed(runner):
    before, failure, after = COVERED[runner]
    assert "37.42" in summary(before + after, 0)
    failing = summary(before + failure + after, 1)
    assert "no total" in failing and "37.42" not in failing


@pytest.mark.parametrize("before", [TAPE + TAPE_TOTALS, NODE], ids=["tape", "node"])
def test_coverage_is_shown_if_it_is_what_failed(before):
    complaint = "ERROR: Coverage for lines (61.55%) does not meet global threshold (90%)"
    shown = summary(f"{before}{TABLE}{complaint}\n", 1)
    assert complaint in shown and "37.42" in shown


@pytest.mark.parametrize("source", ["  total();\n  ^", "total();" * 200 + "\n" + " " * 1020], ids=["caret", "bundle"])
def test_a_crash_before_any_test_has_its_place_and_no_coverage(source):
    output = "loading\n" * 300 + f"/app/cart.js:3\n{source}\n\n{CRASH}\nNode.js v20.1.0\n{TABLE}"
    result = boundrun.summarize(output, exit=1)
    assert [(one["handler"], one["file"], one["line"]) for one in result.causes] == [("node_crash", "/app/cart.js", 3)]
    assert "37.42" not in result.summary


def test_the_names_of_nested_tape_tests_are_no_alarms():
    nested = "# throws an error when the limit is exceeded\n# with an overflow\nok 100 throws\n"
    result = boundrun.summarize(TAPE + nested + TAPE_TOTALS, exit=0)
    assert "# pass  99" in result.summary and result.causes == []


def test_every_doctest_keeps_its_example_and_both_values(tmp_path):
    words = ["alpha", "beta", "gamma", "delta", "kappa", "sigma", "omega", "theta"]
    source = "import doctest\ndef load_tests(*_):\n    return doctest.DocTestSuite(__name__)\n"
    source += "".join(
        f'def {word}():\n    """\n    >>> "{word}".upper()\n    wanted_{word}\n    """\n' for word in words
    )
    shown = run_unittest(source, tmp_path)
    examples = [word for word in words if f"FAIL: {word} " in shown]
    assert len(examples) > 4
    for word in examples:
        assert f"""    "{word}".upper()\nExpected:\n    wanted_{word}\nGot:\n    '{word.upper()}'\n""" in shown


def test_an_empty_value_is_still_a_side_of_the_difference(tmp_path):
    source = "import unittest\nclass Test(unittest.TestCase):\n    def test_empty(self):\n"
    source += "        import sys; sys.stderr.write('.\\n' * 1500)\n        self.assertEqual(['left over'], [])\n"
    assert "- ['left over']\n+ []\n" in run_unittest(source, tmp_path)


def test_half_of_a_suggested_fix_is_not_shown():
    report = (
        "F401 [*] `{0}` imported but unused\n --> a.py:2:8\n  |\n2 | import {0}\n  |        ^^^\n  |\n"
        "help: Remove unused import\n  |\n1 |\n  - import {0}, keep\n2 + import keep\n  |\n\n"
    )
    shown = summary("".join(report.format(f"m{n}") for n in range(20)) + "Found 20 errors.\n", 1)
    assert "2 | import m0" in shown and "- import" not in shown


def test_a_verbose_unittest_run_that_never_ends_is_summarised():
    passed = "".join(f"test_{n} (tests.test_cart.Cart.test_{n}) ... ok\n" for n in range(100))
    shown = summary(passed + "test_spin (tests.test_cart.Cart.test_spin) ... ", 124)
    assert "test_spin" in shown and "test_50 " not in shown


@pytest.mark.parametrize(
    ("sample", "command"),
    [
        ("gradle", "./gradlew :app:dependencies --configuration runtimeClasspath"),
        ("maven", "./mvnw -q -pl app dependency:tree -Dverbose"),
        ("cargo", "cargo tree -e normal"),
    ],
)
def test_a_tree_of_dependencies_keeps_every_package(sample, command):
    output = (SAMPLES / f"dependency_tree/{sample}/output.log").read_text()
    downloads = "".join(f"[INFO] Downloading from central: /repo/p{n}.pom\n" for n in range(300 * (sample == "maven")))
    shown = summary(downloads + output, 0, argv=command.split())
    packages = set(re.findall(r"[-─] (\w[\w.:-]+)", "".join(re.findall(r".*(?:[+\\]-|─).*\n", output))))
    assert len(packages) > 25 and not [package for package in packages if package not in shown]


def test_vitest_s_stacked_headings_share_their_error_and_are_each_counted():
    (cause,) = boundrun.summarize((SAMPLES / "vitest/stacked/output.log").read_text(), exit=1).causes
    assert (cause["count"], cause["headline"], cause["line"]) == (12, "Error: the database is locked", 2)


def test_five_failures_of_bun_are_five():
    for sample in ("fail", "colour", "only-failures"):
        causes = boundrun.summarize((SAMPLES / f"bun_test/{sample}/output.log").read_bytes(), exit=1).causes
        assert [(one["name"], one["count"]) for one in causes] == [
            ("waits for the warehouse", 1),
            ("rejects", 1),
            ("cart > rounds half up", 1),
            ("cart > ships free", 1),
            ("cart > reads a guest's postcode", 1),
        ]


def test_many_failures_of_tape_keep_their_values_and_each_frame_once():
    output = (SAMPLES / "tape/fail/output.log").read_text()
    failure = output[output.index("# cart ships free") : output.index("# cart reads the postcode")]
    words = [first + second for first in "abcdefgh" for second in ("ndo", "rix", "lum", "vex", "tor")]
    many = (failure.replace("should be deeply equivalent", f"keeps {word}").replace("MUG", word) for word in words)
    shown = summary(output.replace(failure, "".join(many)), 1)
    assert "shipping: 0," in shown and "shipping: 495," in shown and "39 more failures" not in shown
    assert shown.count("cart.test.js:9:5") == 1 and "# cart reads the postcode" not in shown


@pytest.mark.parametrize(
    ("sample", "above", "printed"),
    [
        ("pytest/fail", "tests/test_", "=== before the discount ==="),
        ("pytest/fail", "tests/test_", "timeout was 30, collected 12 rows"),
        ("pytest/fail", "tests/test_", "collected 12 rows"),
        ("jest/fail", "Test Suites:", "Time: 12 of 30 seconds used"),
        ("go_test/pass-verbose", "--- PASS: TestBatch", "    batch_test.go:9: the batch holds 7"),
        ("googletest/pass", "[       OK ]", "the batch holds 7"),
        ("vitest/pass", "\x1b[2m Test Files", "stdout | cart.test.js > sums\nthe batch holds 7"),
        ("gradle/pass", "BUILD SUCCESSFUL", "CartTest > sums STANDARD_OUT\n    the batch holds 7"),
    ],
)
def test_a_print_is_no_noise(sample, above, printed):
    output = (SAMPLES / sample / "output.log").read_text()
    assert f"\n{above}" in output
    shown = summary(output.replace(f"\n{above}", f"\n{printed}\n{above}", 1), int("fail" in sample))
    assert printed.split("\n")[-1] in shown


def test_a_short_run_of_tape_keeps_the_titles_of_its_tests():
    titles = [f"# sums {word} {n} times" for word in ("tea", "mugs", "pots") for n in range(12)]
    output = "".join(f"{title}\n" + "ok 1 should be strictly equal\n" * 4 for title in titles)
    shown = summary(f"TAP version 13\n{output}{TAPE_TOTALS}", 0)
    assert all(title in shown for title in titles) and "strictly equal" not in shown
