"""Jasmine."""

from boundrun.handlers._javascript import COVERAGE, NOWHERE
from boundrun.summary.rules import Block, Handler

_TOTALS = r"\d+ specs?, \d+ failures?"

HANDLER = Handler(
    "jasmine",
    "test",
    signature=_TOTALS,
    totals=_TOTALS,
    keep=r"Randomized with seed \d+ \(|Incomplete: |Ran \d+ of \d+ specs",
    noise=r"Started$|[.F*]+$|Randomized with seed \d+$|Finished in [\d.]+ seconds?$|Failures:$|  (?:Message|Stack):$",
    library=NOWHERE,
    blocks=[
        Block(
            r"\d+\) (?P<name>.+)|Suite error: (?P<name2>.+)|An error was thrown in an afterAll",
            then=r"  Message:$",
            headline=r" {4}(?!at )\S",
            location=r" +at ",
        ),
        Block(r"Pending:$", severity="noise", body=r"\d+\) |  \S"),
        *COVERAGE,
    ],
)
