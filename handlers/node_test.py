"""node:test's spec reporter."""

from boundrun.handlers._javascript import BELOW_THRESHOLD, CAUSE, COVERAGE, ERROR, NOWHERE, PROPERTY
from boundrun.summary.rules import Block, Handler, any_of

_TOOK = r" \([\d.]+ms\)"
_FAILED = r"✖ (?P<name>.+)" + _TOOK + "$"
_HEADLINE = any_of(r" +" + ERROR, CAUSE, r" +'test ")
_LIST = r"✖ failing tests:$"

HANDLER = Handler(
    "node_test",
    "test",
    signature=any_of(r"ℹ duration_ms \d", _LIST),
    totals=r"ℹ (?:tests|pass|fail) \d+$|ℹ (?:cancelled|skipped|todo) [1-9]\d*$",
    roll=r" *[✔﹣] (?P<name>.+)" + _TOOK,
    stopped=r"✖ \S+\.[cm]?[jt]sx?" + _TOOK,  # a whole file
    keep=any_of(r"ℹ Error: ", BELOW_THRESHOLD),
    noise=any_of(
        r" *(?:▶ |[✔﹣] .*" + _TOOK + ")",
        r"ℹ (?:suites \d+|duration_ms [\d.]+|(?:cancelled|skipped|todo) 0|end of coverage report)$",
        _LIST,
    ),
    library=NOWHERE,
    blocks=[
        Block(r"ℹ start of coverage report", severity="content", body=r"ℹ (?:-|.*\|)", minor=r"ℹ -", secondary="."),
        *COVERAGE,
        Block(
            _FAILED,
            after=_LIST,
            until=r"ℹ tests ",
            opens=r"test at ",
            home=r"test at (?P<file>.+):\d+:\d+$",
            headline=_HEADLINE,
            location=r" +at ",
            minor=any_of(PROPERTY, r"    (?:actual|expected): "),
        ),
        # Older versions print each error here as well as in the closing list. A suite fails with its tests.
        Block(r" *✖ .+" + _TOOK + "$", severity="noise"),
    ],
)
