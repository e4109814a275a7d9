"""Vitest's default, verbose and dot reporters."""

from boundrun.handlers._javascript import BELOW_THRESHOLD, CAUSE, COVERAGE, ERROR
from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r" +(?:Test Files|Tests|Errors|Type Errors|Snapshots)  \d"
_BANNER = r" ?(?:RUN|DEV) +v\d+\.\d+\.\d\S* \S"
_PROJECT = r"(?:\|[^|]+\| )?"
_HEADLINE = any_of(ERROR, CAUSE)

HANDLER = Handler(
    "vitest",
    "test",
    signature=any_of(_BANNER, r" ?Test Files  \d", r"⎯+ (?:Failed (?:Tests|Suites) \d|Unhandled Errors|Startup Error)"),
    tried=r" +[✓❯] +(?:\|\S+\| +)?(?P<file>\S+\.\w+) +\(\d+ tests?",
    roll=r" +[✓↓] " + _PROJECT + r"\S+\.\w+(?::\d+)? > (?P<name>.+?)(?: \d+ms)?$",
    totals=_TOTALS,
    stopped=r"⎯+ Failed Suites |\$ .* --bail\b",
    keep=any_of(BELOW_THRESHOLD, r"No test files found"),
    noise=any_of(
        _BANNER,
        r" *[✓↓] |std(?:out|err) \| |⎯+(?:\[\d+/\d+\]⎯)?$|⎯+ (?:Failed|Unhandled Errors)",
        r" +❯ .*\(\d+(?: tests?(?: \| \d+ \w+)*)?\)(?: \d+ ?ms)?$",
        r" +(?:Start at|Duration|Isolate)  | +at least ~|@@ -\d| *(?:% )?Coverage (?:enabled with|report from) ",
        (
            r"Vitest caught \d|This might cause false positive"
            r"|- (?:cancel timeouts|wait for promises|[Tt]he error was thrown)"
        ),
    ),
    blocks=[
        Block(
            r" ?FAIL  +" + _PROJECT + r"(?:\S+ +)??(?P<file>\S+\.\w+)(?::\d+)?(?: > (?P<name>.+)| \[ .+ \])$",
            end=r"⎯",
            after=r"⎯+ Failed ",
            until=_TOTALS,
            headline=_HEADLINE,
            location=r" ❯ ",
            shared=True,
        ),
        Block(
            r"⎯+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception|Startup Error|Collect Error) ⎯",
            end=r"⎯|npm | ?ELIFECYCLE",
            headline=_HEADLINE,
            location=r" ❯ ",
            detail=r"This error (?:originated|was caught)|The (?:last|latest) test ",
        ),
        Block(
            r" +[×❯] " + _PROJECT + r"(?:\S+ > )?(?P<name>.+?)(?: \d+ms)?(?: \(retry x\d+\))?$",
            then=r" +→ ",
            body=r" +→ ",
            after=_BANNER,
            until=r"⎯",
            mention=True,
        ),
        Block(
            r" +× " + _PROJECT + r"(?:\S+ > )?(?P<name>.+?)(?: \d+ms)?(?: \(retry x\d+\))?$",
            after=_BANNER,
            until=any_of("⎯", _TOTALS),
            mention=True,
        ),
        *COVERAGE,
    ],
)
