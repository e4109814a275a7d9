"""gotestsum. In every format it ends with a list of the failures and all that they printed."""

from boundrun.handlers._go import BETWEEN_TESTS, DETAIL, EVENT, LIBRARY, MINOR, RUNTIME, SAYS, TRACE, VERDICT, WHERE
from boundrun.summary.rules import Block, Handler, any_of

_DONE = r"DONE (?:\d+ runs, )?\d+ tests?\b"
_FAILED = r"=== FAIL: (?P<suite>\S+) (?P<name>[^\s(]\S*) \("

HANDLER = Handler(
    "gotestsum",
    "test",
    signature=_DONE + r".* in \d",
    totals=any_of(_DONE, r"(?:[✓✖]  |(?:PASS|FAIL) (?!\S+ \(\d))(?P<suite>\S+)(?: \(.*\))?$"),
    stopped=r"panic: |=== Errors$|=== FAIL: \S+  \(|\$ .* --?(?:failfast|max-fails)\b",
    noise=r"=== (?:Failed|Skipped|Errors)$|(?:PASS|SKIP|FAIL) \S+ \(\d|EMPTY \S+|∅  ",
    roll=r"(?:PASS|SKIP) (?=\S++ \(\d)\S*?\.(?P<name>(?:Test|Example|Fuzz)\S*)",
    library=LIBRARY,
    blocks=[
        Block(
            _FAILED,
            then=r"(?!=== ).",
            end=r"=== ",
            headline=any_of(SAYS, r"panic: "),
            location=WHERE,
            detail=DETAIL,
            minor=any_of(MINOR, RUNTIME),
        ),
        Block(_FAILED, mention=True),
        Block(r"=== FAIL: (?P<file>\S+)  \(", end=r"=== "),  # the package as a whole
        Block(r"=== SKIP: ", severity="noise"),
        # Some formats also pass on what `go test` says of each failure.
        Block(EVENT + r"(?P<name>\S+)$", severity="noise", verdict=VERDICT, end=BETWEEN_TESTS),
        Block(r"\s*--- FAIL: ", then=r"panic: ", severity="noise", body=TRACE),
        Block(r"\s*--- FAIL: ", severity="noise", body=r"\s+(?!\s|--- )", mention=True),
    ],
)
