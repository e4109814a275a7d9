"""Python's tracebacks with their chains, exception groups, and the dumps of faulthandler and pytest-timeout."""

from boundrun.handlers._python import CHAIN, EXCEPTION, FRAME, LIBRARY, TRACEBACK
from boundrun.summary.rules import Block, Handler, any_of

_GROUP = r" *\+ Exception Group " + TRACEBACK
_THREAD = r"(?:(?:Current thread|Thread) 0x[0-9a-f]+ (?:\[[^\]]*\] )?|Stack )\(most recent call first\):"
_STACK = r"~+ Stack of "
# A timeout interrupts the test runner in the middle of a line.
_TIMEOUT = r".*(?P<message>Timeout) \([\d:.]+\)!$"
_BODY = any_of(r"  ", TRACEBACK, CHAIN, EXCEPTION, r"[a-z_][\w.]*$")
_MINOR = any_of(TRACEBACK, CHAIN)

HANDLER = Handler(
    "python_crash",
    "crash",
    signature=any_of(TRACEBACK, _GROUP, _THREAD, _STACK),
    library=any_of(LIBRARY, r' *File "[^"]*/bin/py\.?test"'),
    blocks=[
        # A group and each of its members are blocks of their own, so that members that say the same are counted.
        Block(
            any_of(_GROUP, r" +\+(?:-\+)?-{16} \d+ -{16}$"),
            body=r" +(?:\||\+-+$)",
            headline=r" +\| " + EXCEPTION,
            detail=rf"(?!{LIBRARY}){FRAME}",
            minor=r".",
            innermost_last=True,
        ),
        # A traceback after a line of CHAIN continues the one before it.
        Block(
            TRACEBACK,
            after=rf"(?!{CHAIN}).",
            until=CHAIN,
            body=_BODY,
            headline=EXCEPTION,
            location=FRAME,
            minor=_MINOR,
            innermost_last=True,
        ),
        # One on the log's first line comes after nothing. As a mention, this rule cuts no chain in two.
        Block(
            TRACEBACK, body=_BODY, headline=EXCEPTION, location=FRAME, minor=_MINOR, innermost_last=True, mention=True
        ),
        Block(r"Fatal Python error: (?P<message>.+)", body=r"Python runtime state"),
        Block(r"Thread 0x", severity="noise", after=r"Fatal Python error: |Current thread", until=_TIMEOUT),
        Block(_TIMEOUT),
        Block(_THREAD, headline=_THREAD, location=FRAME),
        Block(_STACK + "MainThread", headline=_STACK, location=FRAME, innermost_last=True),
        Block(_STACK, severity="warning", headline=_STACK, location=FRAME, innermost_last=True),
        Block(
            r"(?:(?P<name>[^\s:]+::\S+) |[^+]*)\+{3,} (?P<message>Timeout) \+{3,}$", location=FRAME, innermost_last=True
        ),
        Block(r"Extension modules: ", severity="noise"),
    ],
)
