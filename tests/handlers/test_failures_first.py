"""A tool's failures come first, each under its own heading, however much else the log holds."""

import re
from pathlib import Path

import pytest

import boundrun

SAMPLES = Path(__file__).parents[1] / "samples"
WORDS = [first + second for first in "abcdefghijklmnopqrst" for second in ("ndo", "rix", "lum", "vex", "tor")]
JUNIT_FAILURES = {
    "CouponTest › posts",
    "LedgerTest › posts",
    "LedgerTest › roundsNegative",
    "LedgerTest › bare",
    "LedgerTest › names",
}


def log(sample):
    return (SAMPLES / sample / "output.log").read_text()


def grown(text, start, end, word, size):
    """With copies of a stretch before and after it, each with another word, so that they are not one cause."""
    stretch = text[text.index(start) : text.index(end, text.index(start) + 1)]
    assert word in stretch
    copies = [stretch.replace(word, f"{WORDS[n % 100]}{WORDS[n // 100]}") for n in range(size // len(stretch))]
    return text.replace(stretch, "".join(copies), 1)


def errors(result, handler):
    return [one for one in result.causes if one["severity"] == "error" and one["handler"] == handler]


@pytest.mark.parametrize("size", [2_000_000, 5_000_000])
@pytest.mark.parametrize("sample", ["logged-exceptions", "surefire-2.12", "surefire-2.18", "surefire-3"])
def test_surefire_s_failures_go_before_exceptions_that_passing_tests_logged(sample, size):
    text = grown(log(f"maven/{sample}"), "java.net.ConnectException: address", "Tests run", "address gateway", size)
    result = boundrun.summarize(text, exit=1)
    names = {one["name"].replace("odd(int)[2]", "bare") for one in errors(result, "maven") if one["count"] == 1}
    assert names == JUNIT_FAILURES
    for fact in ("<10> but was:", "refund rounding", "cannot post entry 7", "Failures: 4, Errors: 1"):
        assert fact in result.summary
    assert len(result.summary) < 4000


def test_a_test_that_passed_on_its_second_try_is_no_failure():
    closing = "[INFO] Results:\n[INFO]\n[WARNING] Flakes: \n[WARNING] com.example.CartTest.sums\n"
    closing += "[ERROR]   Run 1: CartTest.sums:38 expected:<1> but was:<2>\n[INFO]   Run 2: PASS\n[INFO]\n"
    result = boundrun.summarize(
        closing + "[WARNING] Tests run: 9, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1", exit=0
    )
    assert [one["severity"] for one in result.causes] == ["warning"]


@pytest.mark.parametrize("sample", ["plain", "brief"])
def test_ant_s_junit_failures_go_before_the_compiler_s_chatter(sample):
    text = grown(log(f"ant/{sample}"), "    [javac] /home", "    [javac] /home", "Address", 600_000)
    text = grown(text, "    [junit] java.net.ConnectException: batch", "    [junit] ---", "batch gateway", 600_000)
    result = boundrun.summarize(text, exit=1)
    assert {one["name"] for one in errors(result, "ant")} == JUNIT_FAILURES
    for fact in ("expected:<10> but was:<12>", "CouponTest.java:4", 'but: was "north"', "journal is read-only"):
        assert fact in result.summary


def without_explanations(text):
    """As before ansible-core 2.19."""
    return re.sub(r"(?s)\[ERROR\]: Task failed.*?\^ column \d+\n\n", "", text)


@pytest.mark.parametrize("version", [str, without_explanations])
@pytest.mark.parametrize("sample", ["ignored-failures", "yaml"])
def test_ansible_s_real_failures_stand_under_their_own_tasks(sample, version):
    text = grown(version(log(f"ansible/{sample}")), "TASK [Probe", "TASK [Write", "service 1", 40_000)
    assert text.count("...ignoring") > 26
    result = boundrun.summarize(text, exit=2)
    assert len(errors(result, "ansible")) == 2 and "is not installed" not in result.summary
    assert "/mnt/a" not in result.summary
    tasks = {part.split("]")[0]: part for part in result.summary.split("TASK [")}
    assert "relation orders does not exist" in tasks["Migrate the database"]
    assert "src file does not exist" in tasks["Link releases"]


def test_a_host_s_failure_is_not_ignored_with_another_s():
    task = 'TASK [Restart] ****\nfatal: [a]: UNREACHABLE! => {"msg": "no route"}\n'
    task += 'fatal: [b]: FAILED! => {"msg": "no such unit"}\n...ignoring\n'
    (cause,) = boundrun.summarize(task, exit=4).causes
    assert "no route" in cause["headline"]


@pytest.mark.parametrize("sample", ["not-run", "not-run-parallel"])
def test_ctest_says_why_tests_did_not_run(sample):
    result = boundrun.summarize(log(f"ctest/{sample}"), exit=8)
    assert sum(one["count"] for one in errors(result, "ctest")) == 8
    assert re.search(r"Unable to find executable: \S+/test_(\w+)\n *\d+/69 Test #\d+: \1 ", result.summary)
    assert "/Release/" not in result.summary


def test_each_undefined_macro_of_tex_is_a_cause_with_its_line():
    text = log("latex/undefined-macro").replace("l.203 The norm of \\vect", "l.203 The norm of \\mat")
    result = boundrun.summarize(text, exit=1)
    macros = {one["rule"]: (one["count"], one["file"], one["line"]) for one in errors(result, "latex") if one["rule"]}
    assert macros == {"\\vect": (59, "./intro.tex", 3), "\\mat": (1, "./intro.tex", 203)}
    assert "l.3 The norm of \\vect\n" in result.summary and "l.203 The norm of \\mat\n" in result.summary
    assert result.summary.count("Overfull") <= 1
    assert [one["file"] for one in errors(result, "latex") if "itemise" in one["headline"]].count("./intro.tex") == 0


@pytest.mark.parametrize("sample", ["linux", "macos"])
def test_swift_s_passing_cases_may_have_errors_for_arguments(sample):
    text = log(f"swift/{sample}")
    cases = "".join(re.findall(r".* to \"Reads a diagnostic\" started\.\n", text))
    result = boundrun.summarize(text.replace(cases, "".join(cases.replace("Cart", word) for word in WORDS)), exit=1)
    assert [one["name"] for one in result.causes] == ["LexerTests › testStrings", "column(of:)", "loadsFile()"]
    assert "a tab counts as eight columns" in result.summary and "no such module" not in result.summary
