"""cargo test, with doctests and benchmarks, and cargo nextest."""

from boundrun.handlers._rust import HINTS, LIBRARY, PANIC, PANIC_PLACE, THREAD
from boundrun.summary.rules import Block, Handler, any_of

_RESULT = r"test result: (?:ok|FAILED)\. "
_TIME = r" \[[ >]*[\d.]+s\] +(?:\([ \d/─]+\) +)?"
_SUMMARY = r" *Summary" + _TIME + r"\d"
_NEXTEST_FAILED = r" *(?:TRY \d+ )?(?:FAIL|TIMEOUT|ABORT|SIG[A-Z]+|LEAK-FAIL)" + _TIME + r"\S+ +(?P<name>\S+)$"
_BENCHMARK = r"test \S+ +\.\.\. bench: "
_HEADLINE = any_of(
    PANIC, r"\s*(?:Error: |error(?:\[E\d+\])?: |assertion |called `|note: (?:test did not|panic did not))"
)

HANDLER = Handler(
    "cargo_test",
    "test",
    signature=any_of(_RESULT, r"running \d+ tests?$| *Nextest run ID ", _SUMMARY),
    totals=any_of(_RESULT + r"(?!0 passed; 0 failed; 0 ignored; 0 measured; 0 )", _SUMMARY),
    # After a binary that failed, cargo runs no other.
    stopped=r"error: test failed, to rerun|warning: \d+/\d+ tests? w\w+ not run",
    keep=r"error: (?:doc)?test failed, to rerun",
    noise=any_of(
        HINTS,
        _RESULT,
        r"test .+ \.\.\. (?:ok$|ignored\b)|running \d+ tests?$|[.i]+ \d+/\d+$|failures:$",
        (
            r" +(?:Running (?:unittests |tests/|benches/|target/)"
            r"|Doc-tests \S+$|Starting \d+ tests? across|Nextest run ID )"
        ),
        r" *(?:PASS|SKIP|START)" + _TIME,
    ),
    library=LIBRARY,
    blocks=[
        Block(
            r"---- (?P<name>.+?)(?: \(line \d+\))? stdout ----$",
            end=r"failures:$|successes:$",
            under=r" +(?:Running (?:unittests )?(?P<file>\S+\.rs) \(|Doc-tests \S+$)",
            after=r"failures:$",
            until=r"successes:$|" + _RESULT,
            headline=_HEADLINE,
            location=PANIC_PLACE,
            minor=LIBRARY,
        ),
        Block(
            _NEXTEST_FAILED,
            then=r"$|\s*(?:-{3} |─{4} )?(?:STD(?:OUT|ERR):|(?:stdout|stderr|output) ─)",
            after=r" *Starting \d+ tests? across",
            until=_SUMMARY,
            end=r" *(?:[A-Z]+" + _TIME + r"|Cancell?ing )|[-─]{12}$",
            headline=_HEADLINE,
            location=PANIC_PLACE,
            minor=any_of(LIBRARY, r"\s*(?:running 1 test|failures:|test result: |test \S+ \.\.\. |\w+ ─|[-─]+ STD)"),
        ),
        # With --nocapture a panic is not repeated under its test's name.
        Block(
            THREAD + r"panicked at (?P<file>[^\s:']+):(?P<line>\d+):\d+:$",
            then=r".",
            after=r"running \d+ tests?$",
            until=r"failures:$|" + _RESULT + r"|\s*(?:-{3} |─{4} )?STD(?:OUT|ERR):",
            body=r"\s+(?:\d+: |at |left:|right:)|stack backtrace:",
            minor=LIBRARY,
        ),
        Block(r"test (?P<name>.+?)(?: \(line \d+\))?(?: - should panic)? \.\.\. FAILED$", mention=True),
        Block(r"(?P<name>\S+) --- FAILED$", mention=True),
        Block(_NEXTEST_FAILED, mention=True),
        Block(r"failures:$", then=r"    \S", severity="noise", body=r"    \S"),
        Block(_BENCHMARK, severity="content"),
    ],
)
