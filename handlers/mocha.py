"""Mocha's spec, dot and list reporters, also under Cypress, Hardhat and nyc."""

from boundrun.handlers._javascript import BELOW_THRESHOLD, CAUSE, COVERAGE, ERROR, NOWHERE
from boundrun.summary.rules import Block, Handler, any_of

_PASSING = r" +\d+ passing \(\d+(?:\.\d+)?(?:ms|s|m|h)\)$"
_NUMBERED = r"  \d+\) "
_HEADLINE = any_of(r" {5,6}" + ERROR, CAUSE)
# A message's further lines are not indented, so a failure goes on to its outermost frame or to the next tool.
_OUTERMOST = r" +at (?:process\.)?(?:processImmediate|processTicksAndRejections|processTimers|_tickCallback) "
_NEXT = any_of(
    _NUMBERED,
    r"  \(Results\)|npm |yarn |error Command| ?ELIFECYCLE|make(?:\[\d+\])?: |[>$] \S|-{5}|={5}|##\[|Warning: Task",
    r"\[[\d:]{8}\] |The command |Done\b|ERROR: Coverage",
)

HANDLER = Handler(
    "mocha",
    "test",
    signature=any_of(_PASSING, r" ?Exception during run: "),
    totals=any_of(_PASSING, r"  \d+ (?:failing|pending)$"),
    stopped=r'(?: +\d+\))? +"(?:before all|before each|after each)" hook|\$ .* (?:--bail|-b)\b',
    keep=BELOW_THRESHOLD,
    noise=r"  +[✓✔√] |  [.․,!]+$",
    library=NOWHERE,
    blocks=[
        Block(
            r" {7,}(?P<name>\S.*):$",
            after=_NUMBERED,
            until=r".*:$|$",
            opens=_NUMBERED,
            under=_NUMBERED,
            scope=r"(?:  \d+\))? +(?P<name>.+)",
            end=_NEXT,
            last=_OUTERMOST,
            headline=_HEADLINE,
            location=r" +at ",
        ),
        Block(
            _NUMBERED + r"(?P<name>.+):$",
            after=r"  \d+ failing$",
            until=r"npm |[>$] \S|Failures:",
            end=_NEXT,
            last=_OUTERMOST,
            headline=_HEADLINE,
            location=r" +at ",
        ),
        # A file that does not parse: its place, its source line, and only then the error.
        Block(r" ?Exception during run: (?P<file>\S+):(?P<line>\d+)$", end=_NEXT, headline=ERROR),
        Block(r" ?Exception during run: (?P<message>.*)", body=r"\s|Require stack:|- |\}$", headline=ERROR),
        Block(r" {4,}\d+\) (?P<name>.+)", after=r"  +[✓✔√] ", until=_PASSING, mention=True),
        Block(r"  \w[^:]*$", then=r" {4,}[✓✔√] ", after=r"$", until=r".", severity="noise", body=r"(?!)"),
        *COVERAGE,
    ],
)
