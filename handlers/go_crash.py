"""Go's panics, fatal errors, goroutine dumps and race reports."""

from boundrun.handlers._go import GOROUTINE, LIBRARY, RACE, RUNTIME, TRACE
from boundrun.summary.rules import Block, Handler

HANDLER = Handler(
    "go_crash",
    "crash",
    signature=GOROUTINE + r"|WARNING: DATA RACE",
    library=LIBRARY,
    blocks=[
        RACE,
        Block(
            r"(?:panic|fatal error|SIG[A-Z]+): (?P<message>.+)",
            body=TRACE,
            detail=r"(?:\t|\\t){2}(?:Test|Fuzz|Example)|\s+panic: |\[signal ",
            minor=RUNTIME,
        ),
    ],
)
