"""PHPUnit, also with --testdox, and PHP's fatal errors under it."""

from boundrun.summary.rules import Block, Handler, any_of

_BANNER = r"PHPUnit \d\S* by Sebastian Bergmann"
_TOTALS = r"OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d|No tests executed!"
_LIST = r"There w(?:as|ere) \d+ "
_TRIGGERED = r"\d+ tests? triggered \d"
_VERDICT = r"(?:FAILURES|ERRORS|WARNINGS)!$|OK, but "
_END = any_of(r"--$", _LIST, _TRIGGERED, _VERDICT, r"Generating code coverage")
_ITEM = r"\d+\) (?P<name>(?=.*\)$).+?(?= \()|.+)"
_PLACE = r"[ │╵]*+(?P<file>[^\s:]+\.php):(?P<line>\d+)$"
_SAYS = r"[ │├]*(?:Failed asserting|[\w\\]*(?:Exception|Error)\w{0,30}: )"

HANDLER = Handler(
    "phpunit",
    "test",
    signature=any_of(_BANNER, r"Tests: \d+, Assertions: \d"),
    totals=_TOTALS,
    keep=r"Random [Ss]eed: |OK, but ",
    noise=any_of(
        _BANNER,
        _LIST,
        r"(?:FAILURES|ERRORS|WARNINGS)!$",
        r"[.FEWRSIDN]* +\d+ / \d+ \( *\d+%\)$|Time: .*, Memory: |(?:Runtime|Configuration): | [✔↩∅] |--$|@@ @@$",
        r"--- Expected$|\+\+\+ Actual$|Summary of non-successful tests:",
    ),
    blocks=[
        Block(
            _ITEM,
            after=_LIST + r"(?:failure|error|PHPUnit error)",
            until=any_of(_LIST + r"(?!failure|error|PHPUnit error)", _TRIGGERED, _TOTALS),
            end=_END,
            headline=_SAYS,
            location=_PLACE,
        ),
        Block(_ITEM, severity="noise", after=_LIST + r"(?:skipped|incomplete)", until=r"--$|" + _TOTALS, end=_END),
        Block(_ITEM, severity="warning", after=any_of(_LIST, _TRIGGERED), until=_TOTALS, end=_END, location=_PLACE),
        Block(r"Summary of non-successful tests:", severity="noise", end=_VERDICT),
        Block(
            r" ✘ (?P<name>.+?)(?:(?<! ) +\[?[\d.]+ ms\]?)?$",
            after=_BANNER,
            until=r"Summary of non-successful tests:|" + _TOTALS,
            headline=_SAYS,
            location=_PLACE,
            detail=r" +[┊│] +[-+](?![-+])",
        ),
        Block(
            r"[.FEWRSID]*(?:PHP )?(?:Fatal|Parse) error: +(?P<message>.+)",
            body=r"PHP +(?:Stack trace|\d+\.)|Stack trace:|#\d+ |  thrown in ",
        ),
        Block(r"[A-Z]\w*(?: \([\w\\]+\))?$", severity="noise", after=_BANNER, until=r"Time: ", body=r" ✔ "),
        Block(r"Code Coverage Report", severity="content", body=r" |[\w\\@:]+$", secondary="."),
    ],
)
