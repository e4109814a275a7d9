"""RSpec's progress and documentation formats."""

from boundrun.handlers._ruby import EXCEPTION, LIBRARY
from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"\d+ examples?, \d+ failures?"
_FINISHED = r"Finished in \d.* seconds?\b"
_FRAME = r"\s*# (?P<file>[^\s:]+):(?P<line>\d+)"

HANDLER = Handler(
    "rspec",
    "test",
    signature=any_of(_TOTALS, r"\s*Failure/Error:"),
    totals=_TOTALS,
    keep=any_of(_FINISHED, r"Randomized with seed |(?:Line c|C)overage \([\d.]+%\) is below"),
    noise=any_of(r"Failures:$|Failed examples:$|[.*F]+$|\s+\(compared using |  .*\(PENDING: "),
    library=LIBRARY,
    stopped=r"\d+ examples?, .* occurred outside of examples",
    blocks=[
        Block(r"Pending:(?: \(Failures listed|$)", severity="noise"),
        Block(
            r" {1,2}\d+\) (?P<name>.+)",
            after=r"Failures:$",
            until=any_of(_FINISHED, _TOTALS),
            headline=r"\s+Failure/Error:|\s+expected\b|" + EXCEPTION,
            location=_FRAME,
            detail=r" {7}[^\s#@]",
        ),
        Block(
            r"An error occurred (?:while loading|in an? `)|While loading \S+ a",
            end=any_of(_FINISHED, r"No examples found|Run options"),
            headline=r"Failure/Error:|" + EXCEPTION,
            location=_FRAME,
            detail=r"  \S",
            minor=r" +rspec ",
        ),
        # These lines give the place at which to run each example again.
        Block(r"rspec '?(?P<file>[^\s:\[]+)(?::(?P<line>\d+)|\[[\d:]+\]'?) # (?P<name>.+)", mention=True),
        Block(r" +(?P<name>\S.*) \(FAILED - \d+\)$", mention=True),
    ],
)
