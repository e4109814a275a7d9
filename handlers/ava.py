"""AVA."""

from boundrun.handlers._javascript import BELOW_THRESHOLD, COVERAGE, ERROR, NOWHERE
from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = (
    r"  \d+ (?:tests? (?:passed|failed|skipped|todo|remained pending.*)|hooks? failed|known failures?"
    r"|uncaught exceptions?|unhandled rejections?)(?: \[[\d:]+\])?$"
)
_RULE = r"  ─$"
# A failure's title is indented like its evidence, so it is what remains after all of these.
_EVIDENCE = any_of(
    ERROR,
    r"[-+›{}\[\]'`─✔✘✖]|\S+$|\w+ [{\[]$|.*[:.]$|Difference\b|\w+ \(\S+:\d+:\d+\)$|\d+ (?:tests?|hooks?|unc|unh|known)",
)
_HEADLINE = any_of(r"  " + ERROR, r"  Difference\b|  Value (?:is|must)")

HANDLER = Handler(
    "ava",
    "test",
    signature=any_of(_TOTALS, r"  ✘ \[fail\]: "),
    totals=_TOTALS,
    keep=any_of(BELOW_THRESHOLD, r"  [✘✖] (?:\S+ exited |Timed out|No tests found|Couldn.t find)|  ◌ "),
    noise=any_of(r"  ✔ |  - \[(?:skip|todo)\]|  › async Promise", _RULE),
    library=NOWHERE,
    stopped=r" *`--fail-fast` is on",
    blocks=[
        Block(
            r"  (?:Uncaught exception|Unhandled rejection) in (?P<file>\S+)$",
            body=r"  (?![✔✘✖─])",
            headline=_HEADLINE,
        ),
        Block(
            rf"  (?P<name>[^\s›].* › .+|(?!{_EVIDENCE})\S.*)",
            then=r"$",
            after=any_of(_RULE, r"  \d+ tests? failed"),
            until=r"\S",
            body=r"  (?!─$)",
            headline=_HEADLINE,
            location=r"  (?P<file>\S+\.\w+):(?P<line>\d+)$",
        ),
        Block(
            r"  (?:✘ \[fail\]:|✖) (?P<name>.+?)(?: (?:Rejected promise returned by|Error thrown in) test)?$",
            mention=True,
            after=r"  ✔ ",
            until=_TOTALS,
        ),
        *COVERAGE,
    ],
)
