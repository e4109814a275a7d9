"""Rust's panics, backtraces and stack overflows."""

from boundrun.handlers._rust import HINTS, LIBRARY, PANIC, PANIC_PLACE, THREAD
from boundrun.summary.rules import Block, Handler

_BODY = r"\s+(?:\d+: |at |left:|right:)|stack backtrace:|fatal runtime error"

HANDLER = Handler(
    "rust_crash",
    "crash",
    signature=PANIC,
    noise=HINTS,
    library=LIBRARY,
    blocks=[
        Block(
            r"\s*" + THREAD + r"panicked at (?P<file>[^\s:']+):(?P<line>\d+):\d+:$",
            then=r".",
            body=_BODY,
            minor=LIBRARY,
        ),
        Block(PANIC, body=_BODY, headline=PANIC, location=PANIC_PLACE, minor=LIBRARY),
    ],
)
