"""deno test's pretty and dot reporters."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"(?:ok|FAILED) \| \d+ passed"
_RUNNING = r"running \d+ tests? from (?P<file>\S+)$"
_FAILED = r"(?:(?P<name>.+) => (?P<file>\S+):\d+:\d+|(?P<file2>\S+) \(uncaught error\))$"
_PASSED = r".+ \.\.\. (?:ok|ignored) \(\w+\)$"

HANDLER = Handler(
    "deno_test",
    "test",
    signature=any_of(_TOTALS, _RUNNING),
    totals=_TOTALS,
    tried=_RUNNING,
    roll=r" *+(?P<name>.+) \.\.\. (?:ok|ignored) \(\w+\)$",
    stopped=r"\S+ \(uncaught error\)$|\$ .* --fail-fast",
    noise=any_of(
        _RUNNING,
        _PASSED,
        r"[.!,]$| (?:ERRORS|FAILURES)$|-+ (?:(?:post-test |pre-test )?output(?: end)?) -+$|error: Test failed$",
        r"Check (?:file:|\S+\.\w+$)|Uncaught error from \S+ FAILED$|.+ \.\.\. FAILED \(due to ",
    ),
    library=r"\s+at .*(?:\(| )(?:ext:|https://|jsr:)",
    blocks=[
        Block(r" FAILURES$", severity="noise", body=_FAILED),
        Block(_FAILED, then=r"error: ", end=r" FAILURES$", headline=r"error: |Caused by: ", location=r" +at "),
        Block(r" *+(?P<name>.+) \.\.\. FAILED \(\w+\)$", after=_RUNNING, until=r" ERRORS$", mention=True),
    ],
)
