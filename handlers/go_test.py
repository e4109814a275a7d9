"""go test: plain, -v and -json, with testify, panics, races and benchmarks."""

from boundrun.handlers._go import (
    BETWEEN_TESTS,
    DETAIL,
    EVENT,
    LIBRARY,
    MINOR,
    RACE,
    RUNTIME,
    SAYS,
    TRACE,
    VERDICT,
    WHERE,
)
from boundrun.summary.rules import Block, Handler, any_of

# With -json a line keeps its escapes.
_GAP = r" *(?:\t|\\t| )"
_RECORD = r"\{(?:\"(?:Time|ImportPath)\":\"[^\"]*\",)?\"Action\":\""
_PACKAGE = r"(?:ok|FAIL)" + _GAP + r"[^\s\\]+" + _GAP + r"(?:[\d.]+s|\(cached\)|\[\w+ failed\])"
_SUITE = r"(?:ok|FAIL)" + _GAP + r"(?P<suite>[^\s\\]+)(?!.*\[no tests to run\])"
_FAIL = r"--- FAIL: (?P<name>\S+) \("
_BETWEEN = any_of(BETWEEN_TESTS, _RECORD)
_OUTPUT = r"(?:build-)?output\",(?:\"(?:Package|Test)\":\"(?:[^\"\\]|\\.)*\",)*\"Output\":\""
# Packages run side by side, and with -json their records are mixed.
_STREAM = r"(?=" + _RECORD + r"(?:[\w-]+\",\"Package\":\"(?P<stream>[^\"]+))?)"
_TEXT = r"(?P<text>.*?)(?:(?:\\n)?\"(?:,\"\w+\":\"[\w-]*\"){0,8}\})?$"
_BENCHMARK = r"Benchmark\S*\s+\d+\s+[\d.]+ ns/op"
_INDENTED = r"\s+(?!\s|--- )"

HANDLER = Handler(
    "go_test",
    "test",
    signature=any_of(r"\s*--- (?:FAIL|PASS): \S+ \(\d|=== RUN +\S", _PACKAGE, _BENCHMARK, _RECORD),
    prefix=f"{_STREAM}(?:{_RECORD}{_OUTPUT}{_TEXT})?",
    totals=f"(?={_PACKAGE})(?:{_SUITE})?",
    stopped=r"panic: |FAIL.*\[\w+ failed\]|\$ .* --?(?:test\.)?failfast\b(?!=false)",
    keep=r"-test\.shuffle \d|\s*Failing input written to ",
    noise=any_of(
        EVENT,
        _RECORD + r"(?!output|build-output)",
        r"\s*--- (?:PASS|SKIP): |\?" + _GAP + r"\S+" + _GAP + r"\[no test files\]",
        r"(?:PASS|FAIL|={18}|coverage: [\d.]+% of statements|goos: \w+|goarch: \w+)$",
    ),
    library=LIBRARY,
    blocks=[
        RACE,
        Block(r"\s*" + _FAIL, then=r"panic: ", body=TRACE, headline=r"panic: ", minor=RUNTIME),
        # With -v a test's messages come before its verdict, and a subtest's verdict only after its parent's.
        Block(
            EVENT + r"(?P<name>\S+)$",
            then=rf"(?!{_BETWEEN}).",
            verdict=VERDICT,
            end=_BETWEEN,
            headline=SAYS,
            location=WHERE,
            detail=DETAIL,
            minor=MINOR,
        ),
        Block(
            r"\s*" + _FAIL,
            then=_INDENTED,
            body=_INDENTED,
            headline=SAYS,
            location=WHERE,
            detail=DETAIL,
            minor=MINOR,
        ),
        Block(_FAIL, then=r"got:$", end=r"--- |FAIL|PASS", detail=r"."),
        Block(r"\s*" + _FAIL, mention=True),
        Block(r"(?:ok)?\s+\S+\s.*coverage: [\d.]+% of ", severity="content", body=r"(?!)", secondary="."),
        Block(_BENCHMARK, severity="content", opens=r"pkg: "),
    ],
)
