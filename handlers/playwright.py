"""Playwright Test's list, line and dot reporters."""

from boundrun.handlers._javascript import ERROR
from boundrun.summary.rules import Block, Handler, any_of

_TEST = r"(?:\[[^\]]+\] › )?\S+:\d+:\d+ › "
_RUNNING = r"Running \d+ tests? using \d+ workers?"
# The line number is left out of the name, since it moves when the file is edited.
_NAMED = r"(?:\[[^\]]+\] › )?\S+:\d+:\d+ › (?P<name>[^─]+)"

HANDLER = Handler(
    "playwright",
    "test",
    signature=any_of(_RUNNING, r"  \d+\) " + _TEST),
    totals=(
        r"  \d+ (?:failed|flaky|skipped|interrupted|did not run"
        r"|passed(?: \([\d.]++\w*\))?)$|  \d+ errors? w\w+ not a part"
    ),
    keep=r"    " + _TEST,
    noise=any_of(
        _RUNNING,
        r"  (?:✓|ok|-) +\d+ " + _TEST,
        r"(?:\[\d+/\d+\] (?:\(retries\) )?)?" + _TEST,
        r"[·°±×FT]+$| +@@ -\d|  Slow test file: |  Consider (?:splitting|running)",
    ),
    stopped=r"Testing stopped early| +\d+ (?:did not run|interrupted)$",
    blocks=[
        Block(r"    Retry #\d+ ─", severity="noise", body=r"    "),
        Block(
            r"  \d+\) " + _NAMED,
            headline=any_of(r"    " + ERROR, r"    Test timeout of"),
            location=r" +at ",
            detail=r" +(?:Locator: |- waiting for |║ +npx )",
            minor=r" +(?:Error Context: |attachment #|test-results/|Usage:|npx playwright show-trace|║)",
        ),
        Block(r"  [✘x] +\d+ " + _TEST + r"(?P<name>.+?)(?: \(retry #\d+\))?(?: \([\d.]++\w*\))?$", mention=True),
        Block(r"    " + _NAMED, after=r"  \d+ failed$", until=r"  \d+ (?!failed)", mention=True),
    ],
)
