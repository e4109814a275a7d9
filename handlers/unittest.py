"""Python's unittest, and Django's runner and nose, which print the same."""

from boundrun.handlers._python import CHAIN, EXCEPTION, FRAME, LIBRARY, TRACEBACK
from boundrun.summary.rules import Block, Handler, any_of

_RAN = r"Ran \d+ tests? in [\d.]+s$"
_RULE = r"(?:={70}|-{70})$"

HANDLER = Handler(
    "unittest",
    "test",
    signature=any_of(_RAN, r"(?:FAIL|ERROR): test\w* \([\w.]+\)", r"test\w* \(\w+(?:\.\w+)+\) \.\.\. "),
    totals=any_of(_RAN, r"(?:OK|FAILED) \((?:failures|errors|skipped|expected|unexpected|SKIP)[ =]|OK$|NO TESTS RAN"),
    stopped=r"ERROR: (?:setUp(?:Class|Module) |.*\(unittest\.loader\._FailedTest)|\$ .* (?:-f|--failfast)\b",
    noise=any_of(
        _RULE,
        r".* \.\.\. (?:ok$|skipped\b|SKIP\b|expected failure$)|ok$|[.sxEF]+$|\w+ \(\w+(?:\.\w+)+\)$",
        r"(?:Creating|Destroying) test database|System check identified no issues|Found \d+ test\(s\)",
    ),
    library=LIBRARY,
    blocks=[
        Block(
            r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?P<name>.+)",
            after=r"={70}$",
            until=r"(?!={70}$)",
            end=r"={70}$",
            headline=EXCEPTION,
            location=FRAME,
            detail=r"Failed example:$",
            minor=any_of(TRACEBACK, CHAIN, r"\? "),
            output=r"Std(?:out|err):$|-+ >> begin captured",
            innermost_last=True,
        ),
        Block(r" *(?P<name>\w+ \([\w.]+\).*) \.\.\. (?:FAIL|ERROR)$", mention=True),
    ],
)
