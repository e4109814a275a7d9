"""dotnet build, test and run, with xUnit, NUnit and MSTest; MSBuild and MSVC."""

from boundrun.summary.rules import Block, Handler, any_of

_PLACE = (
    r"(?=.*: (?:fatal|error|warning) )"  # spares other lines the slow search for a file's name
    r" *(?:\d+>)?(?P<file>[^\s(](?:[^(]|\((?!\d))*?)(?:\((?P<line>\d++)[,\d]*\) ?| ): "
)
_SAYS = (
    r"(?:fatal )?(?P<severity>error"
    r"|warning) (?P<rule>(?!TS\d)[A-Za-z]+\d{3,5}): (?P<message>.+?)(?: \[(?>[^\[]+?proj)[^\[]*\])?$"
)
_BUILT = r"Build (?:succeeded|FAILED)\.$|Build (?:succeeded|failed) (?:with \d|in \d)"
_TESTED = r"(?:Passed|Failed)! +- Failed: |Test Run (?:Successful|Failed|Aborted)\.|Test (?:run )?summary: "
_CRASH = r"Unhandled [Ee]xception[.:] +(?P<message>\w+\.[\w.]+.*)"
_TIME = r" \[[<\d][\d .a-z]*\]$"
_AT = r"\s+at (?=.*:line \d+$).* in (?P<file>.+):line (?P<line>\d+)$"

HANDLER = Handler(
    "dotnet",
    "test",
    signature=any_of(
        _TESTED,
        _CRASH,
        r" +Determining projects to restore|Test run for \S+\.dll| +\d+ Warning\(s\)$|Restore complete \(",
        r".*: (?:fatal )?(?:error|warning) (?:CS|FS|BC|MSB|NU|NETSDK|LNK|C)\d{4}: ",
    ),
    totals=any_of(
        _BUILT, _TESTED, r" +\d+ (?:Warning|Error)\(s\)$|Total tests: \d| {4,}(?:Passed|Failed|Skipped): \d+$"
    ),
    noise=any_of(
        r" +(?:Determining projects to restore|All projects are up-to-date|Restored \S+proj )",
        r"Test run for |VSTest version|Starting test execution|A total of \d+ test files|Time Elapsed \d",
        r" +(?:Passed|Skipped|√) .*" + _TIME,
        r"(?: +\S+ net[\w.-]+ \w+ )?\(\d+\.\ds\)$",  # the terminal logger's clock
        r"\[xUnit\.net [\d:.]+\] +(?:Discover|Start|Finish|xUnit)|\s*(?:Error Message|Stack Trace):$",
    ),
    keep=r" +[\w.]+ -> \S+\.(?:dll|exe)$",
    library=r"\s+at (?:Xunit|NUnit|Castle|Moq|FluentAssertions)\.",
    blocks=[
        # MSBuild repeats every diagnostic below its verdict.
        Block(
            r".*: (?:error|warning) [A-Z]+\d+: ",
            severity="noise",
            after=r"Build (?:succeeded|FAILED)\.$",
            until=r" +\d+ Warning\(s\)|Time Elapsed",
            body=r"(?!)",
        ),
        Block(_PLACE + _SAYS, body=r"(?!)"),
        Block(
            r" *(?:Failed|X) +(?P<name>.+?)(?: \[[<\d][\d .a-z]*\])?$",
            then=r" *Error Message:",
            end=any_of(r" *(?:Passed|Failed|Skipped|√|X) +\S|\[xUnit\.net |Results File: "),
            location=_AT,
            output=r" *Standard (?:Output|Error) Messages:",
        ),
        Block(r"failed (?P<name>\S.*) \([\dms ]+\)$", location=_AT),
        Block(r"\[xUnit\.net [\d:.]+\] +(?P<name>\S.*) \[FAIL\]$", mention=True),
        Block(_CRASH, body=r" +(?:at |--- |---> )|--- End of", headline=r" ---> ", location=_AT),
    ],
)
