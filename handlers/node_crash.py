"""Node's uncaught errors with their causes, and its fatal errors."""

from boundrun.handlers._javascript import CAUSE, COVERAGE, ERROR, NOWHERE, PROPERTY
from boundrun.summary.rules import Block, Handler, any_of

_VERSION = r"Node\.js v\d+\.\d+\.\d+$"
_FATAL = r"FATAL ERROR: .*(?:out of memory|Allocation failed)"
_THROWN_AT = r"\S+:\d+$"

HANDLER = Handler(
    "node_crash",
    "crash",
    signature=any_of(
        _VERSION, _FATAL, r" +throw (?:err?|e|error);", r"    at .*\((?:node:)?internal/[\w/]+(?:\.js)?:\d"
    ),
    noise=any_of(_VERSION, r"<--- (?:Last few GCs|JS stacktrace) --->$|\[\d+:0x\w+\] +\d+ ms: |-+ Native stack trace"),
    library=any_of(NOWHERE, r" *\d+: 0x[0-9a-f]+ "),
    blocks=[
        Block(rf"(?P<message>{_FATAL}.*)", opens=r"<--- Last few GCs", body=r" ?\d+: |-+ Native stack", minor=r"."),
        # Only an error that Node itself reports has the line that threw, and a caret, above it.
        # Far along a very long line, as in a bundle or under nyc, there is no caret.
        Block(
            rf"\[?(?P<message>{ERROR}.*)",
            after=r"\s*\^+$|(?:file://)?/\S+\.[cm]?[jt]s:\d+$",
            until=r"\S.{0,200}$",
            opens=_THROWN_AT,
            body=r"\s|Require stack:$|[-+] |[}\]{\[]$|\S+:\d+:\d+: |\S+ [!=]== ",
            headline=CAUSE,
            location=r" +at ",
            minor=any_of(PROPERTY, r"node:\S+$| +throw (?:err?|e|error);| +triggerUncaughtException\("),
        ),
        *COVERAGE,
    ],
)
