"""Every built-in handler against its recorded samples, and against all the others'."""

import json
import os
import re
from pathlib import Path

import pytest

import boundrun
from boundrun import handlers
from boundrun.base.settings import Settings
from boundrun.handlers import CUES
from boundrun.rules.catalogue import Catalogue, built_in
from boundrun.summary import engine

UPDATE = os.environ.get("UPDATE_GOLDEN")
SAMPLES = Path(__file__).parents[1] / "samples"
CASES = sorted(path.parent for path in SAMPLES.glob("*/*/case.json"))
each_case = pytest.mark.parametrize("folder", CASES, ids=lambda folder: f"{folder.parent.name}/{folder.name}")


def load(folder):
    return json.loads((folder / "case.json").read_text()), (folder / "output.log").read_bytes()


def holds(fact, text):
    if isinstance(fact, list):
        return any(holds(one, text) for one in fact)
    if isinstance(fact, dict):
        return re.search(rf"{re.escape(fact['file'].lower())}.{{0,400}}?(?<!\d){fact['line']}(?!\d)", text)
    return " ".join(fact.lower().split()) in text


def lost(case, summary):
    text = " ".join(summary.lower().split())
    return [fact for fact in case["must_keep"] if not holds(fact, text)]


def recognised(data, argv=()):
    return [handler.name for handler in engine.read([data], Catalogue(Settings(), list(argv)), exit=1).tools.handlers]


def test_the_table_the_modules_and_the_samples_agree():
    modules = {path.stem for path in Path(handlers.__file__).parent.glob("[a-z]*.py")}
    assert set(CUES) == modules == {folder.parent.name for folder in CASES}
    assert [built_in(name).name for name in CUES] == list(CUES)


@each_case
def test_the_facts_survive(folder):
    case, data = load(folder)
    assert case["source"] in ("recorded", "written")
    assert lost(case, boundrun.summarize(data, exit=case["exit"], argv=case["argv"]).summary) == []
    if all(built_in(name).kind != "content" for name in recognised(data, case["argv"])):
        assert lost(case, boundrun.summarize(data, exit=case["exit"], argv=["./check.sh"]).summary) == []


@each_case
def test_the_whole_summary_is_as_it_was(folder):
    """summary.txt starts with the handlers that the output woke, so that a new overlap shows up in review."""
    case, data = load(folder)
    result = boundrun.summarize(data, exit=case["exit"], argv=case["argv"])
    body = result.summary if " of " in result.summary.splitlines()[-1] else "(whole)\n"
    text = f"handlers: {' '.join(recognised(data, case['argv']))}\n{body}"
    if UPDATE:
        (folder / "summary.txt").write_bytes(text.encode())
    assert text == (folder / "summary.txt").read_bytes().decode()


@pytest.mark.parametrize("name", CUES)
def test_each_handler_recognises_its_tool(name):
    cases = [load(folder) for folder in CASES if folder.parent.name == name]
    assert any(name in recognised(data, case["argv"]) for case, data in cases)


WRAPPINGS = {
    "github": lambda lines: [f"2026-01-05T10:00:00.1234567Z {line}" for line in ["##[group]Run ./check.sh", *lines]],
    "turbo": lambda lines: (
        ["• Packages in scope: web", "• Running test in 1 packages", "web:test: cache miss, executing 0a1b2c3d4e5f6a7b"]
        + [f"web:test: {line}" for line in lines]
    ),
    "buildkit": lambda lines: ["#1 [internal] load build context", *(f"#7 1.25 {line}" for line in lines)],
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("sample", ["pytest/fail", "jest/noisy-fail", "eslint/buried-errors", "tsc/buried-errors"])
def test_a_tool_is_recognised_behind_prefixes(sample, wrapping):
    case, data = load(SAMPLES / sample)
    wrapped = "\n".join(WRAPPINGS[wrapping](data.decode().split("\n"))).encode()
    assert sample.split("/")[0] in recognised(wrapped)
    assert lost(case, boundrun.summarize(wrapped, exit=1).summary) == []


def test_several_tools_in_one_log():
    loaded = [
        load(SAMPLES / sample) for sample in ("eslint/buried-errors", "tsc/buried-errors", "pytest/fail", "jest/fail")
    ]
    summary = boundrun.summarize(b"".join(data for _, data in loaded), exit=1).summary
    assert [lost(case, summary) for case, _ in loaded] == [[]] * 4


def test_a_swallowed_status_hides_no_failure():
    case, data = load(SAMPLES / "pytest/fail")
    assert lost(case, boundrun.summarize(data, exit=0).summary) == []


def test_causes_say_what_where_and_how_often():
    _, data = load(SAMPLES / "pytest/many-alike")
    first, second = [cause for cause in boundrun.summarize(data, exit=1).causes if cause["severity"] == "error"]
    assert (first["count"], first["file"], first["line"]) == (39, "tests/test_reports.py", 9)
    assert (second["headline"], second["count"], second["file"]) == ("E   KeyError: 'ES'", 1, "shop/cart.py")
    start, end = second["range"]
    block = data.decode().split("\n")[start - 1 : end]
    assert "test_net[27]" in block[0] and "priced line 0 at 27" in block[-1]


def test_a_long_comparison_shows_what_differs_and_under_which_keys():
    equal = [f"E           '{'k' * (n % 40)}{'j' * (n // 40)}': 'same'," for n in range(200)]
    differing = [
        "E           'mailer': {",
        "E               'port': 25,",
        "E         -     'tls': 1,",
        "E         +     'tls': 0,",
    ]
    report = ["=== FAILURES ===", "___ test_config ___", "E       assert {'a': 1} == {'a': 2}", *equal, *differing]
    summary = boundrun.summarize("\n".join([*report, "=== 1 failed in 0.1s ==="]), exit=1, budget=200).summary
    assert "'mailer': {" in summary and "'tls': 1" in summary and "'tls': 0" in summary


def test_rules_that_get_no_line_are_named_with_their_counts():
    rare = [f"  {n}:1  warning  Something is amiss with the form of this one line  rule-{n}" for n in range(1, 60)]
    lines = [
        "/app/a.js",
        *rare,
        *["  7:1  warning  No semicolon  semi"] * 90,
        "✖ 149 problems (0 errors, 149 warnings)",
    ]
    assert "are not shown: semi (90), " in boundrun.summarize("\n".join(lines), exit=0).summary
