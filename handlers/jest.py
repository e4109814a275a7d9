"""Jest."""

from boundrun.handlers._javascript import COVERAGE
from boundrun.summary.rules import Block, Handler, any_of

_SUITE = r" ?(?:PASS|FAIL) +\S"

HANDLER = Handler(
    "jest",
    "test",
    signature=r"Test Suites: +\d|  ● .* › |  ● Test suite failed to run",
    totals=r"(?:Test Suites|Tests): +\d|Snapshots: +\d+ (?:failed|written|updated|obsolete)",
    tried=r" ?(?:PASS|FAIL) +(?:\S+ +)??(?P<file>\S+\.\w+)(?: \(.*\))?$",
    # Files in which no test has the name that was asked for count as skipped, and also leave "1 of 2 total".
    stopped=r"Test Suites: (?!.* skipped).*\d of \d+ total|  ● Test suite failed to run|\$ .* (?:--bail|-b)\b",
    keep=any_of(
        r"Jest: .*(?:threshold|[Cc]overage)",
        r"Jest did not exit|A worker process has failed|Jest has detected the following|No tests found",
        r" › \d+ snapshots? (?:written|updated|obsolete|failed from)",
    ),
    noise=any_of(
        _SUITE,
        r"\s+(?:[✓√]|○ skipped|✎ todo) ",
        r"Snapshots: +\d|Time: {3,}\d|Ran all test suites|Snapshot Summary|Summary of all failing tests"
        r"| › \d+ snapshots? failed\.",
        r"  ● Console$|\s+console\.(?:log|info|debug)$",
        r"\s+Snapshot name: |\s+@@ -\d",
    ),
    blocks=[
        Block(
            r"  ● (?!Console$)(?:Test suite failed to run|(?P<name>.+))",
            body=r"   ",
            under=r" ?FAIL +(?:\S+ +)??(?P<file>\S+\.\w+)(?: \(.*\))?$",
            headline=r"    (?:\w*Error\b|expect\(|Cannot find module|thrown: |\S+:\d+:\d+ - error)",
            location=r"\s+at ",
            minor=r"\s+(?:Jest failed to parse|Out of the box|By default|Here's what|•|You'll find|For information|https://)",
        ),
        Block(r"\s+[✕×] (?P<name>.+?)(?: \(\d+ m?s\))?$", mention=True),
        *COVERAGE,
    ],
)
