"""pytest, with xdist, cov, benchmark and timeout."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = (
    r"(?:=+ )?(?:\d+ (?:failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?|tests?)\b"
    r"|no tests ran).* in [\d.]+ ?s"
)
_SECTION = (
    r"(?=.{80}|=+ (?:test session|FAILURES|ERRORS|short test|warnings summary))={3,} .+ ={3,}$"  # a print is shorter
)
_TEST = r"(?P<name>[^\s:]+(?:::[^\s\[]+(?:\[.*?\])?)?)"
_EXCEPTION = r"[A-Za-z_][\w.]*(?:Error|Exception|Exit|Interrupt|Warning|Failed)\b(?::|$)"

HANDLER = Handler(
    "pytest",
    "test",
    signature=any_of(r"=+ (?:test session starts|short test summary info|FAILURES) =", _TOTALS + r"\b"),
    totals=_TOTALS,
    tried=r"(?P<file>[^\s:]+\.\w+) [.FEsxXR]+(?: |$)",
    stopped=r"!{3,} .+ !{3,}$|INTERNALERROR>",
    answer=r"(?:=+ )?[\d/]+ tests? collected(?: \(.*\))? in ",
    keep=any_of(
        r"!{3,} .+ !{3,}$",
        r"(?:FAIL )?Required test coverage",
        r"TOTAL +\d",
        r"collect(?:ing \.\.\. collect)?ed \d+ items? / ",
        r"Using --randomly-seed",
        r"SKIPPED \[\d+\] |XFAIL \S+::",  # the reasons, which take a flag
        r"E?\s*\d+ snapshots? failed",
    ),
    noise=any_of(
        _SECTION,
        r"platform \w+ -- |cachedir: |rootdir: |configfile: |testpaths: |plugins: |benchmark: \d+\.\d+\.\d+ \(",
        r"asyncio: mode=|timeout: [\d.]+s$|timeout (?:method|func_only): |hypothesis profile",
        r"collecting(?: \.\.\.| \d+ items?|$)|collected \d+ items?(?:$| /)",
        r"created: \d+/\d+ workers?|\d+ workers? \[|scheduling tests via|bringing up nodes|gw\d+ [\[IC]",
        r"(?:\S+\.\w+ )?[.FEsxXR]+ *(?:\[ *\d+%\])?$",
        r"(?>\S+?::).* (?:PASSED|SKIPPED|XFAIL|XPASS)\b",
        r"\[gw\d+\] (?:\[ *\d+%\] (?:PASSED|SKIPPED|XFAIL)|\w+ -- Python)",
        r"[^\s:]+::[^\s\[]+(?:\[.*\])?$|PASSED \S|-- Docs: |-+ generated xml file",
        r"[^\s:]+\.py(?::\d+|: \d+ warnings?)$",
        r"Hint: make sure your test modules|Traceback:$|E\s+(?:Use -v|Full diff:|\.\.\.Full output truncated)",
    ),
    library=r".*[/\\](?:_pytest|pluggy)[/\\]",
    blocks=[
        Block(
            r"_+ coverage: .* _+$|-+ coverage: .* -+$",
            severity="content",
            end=r"=+ |FAIL |Required ",
            minor=r"-+$",
            secondary=".",
        ),
        Block(r"-+ benchmark\b.* tests? -+$", severity="content", end=r"Legend:|=+ ", minor=r"-+$"),
        Block(r"=+ slowest .*durations =", severity="content", body=r"[\d.]+s |\(\d"),
        Block(r"<(?:Dir|Package|Module) ", severity="content"),
        Block(
            r"_+ (?:ERROR (?:collecting |at \w+ of ))?(?P<name>[^_ ].*?|_\w.*?) _+$",
            after=r"=+ (?:FAILURES|ERRORS) =",
            until=r"=+ (?!FAILURES|ERRORS|test session).+ =+$",
            end=any_of(
                r"=+ (?:FAILURES|ERRORS|PASSES|warnings summary|short test summary info|tests coverage) =", r"!{3}"
            ),
            headline=any_of(r"E(?: |$)", r"(?: {4,}\| )?" + _EXCEPTION, r"\[XPASS\(strict\)\]|Expected:$|Got:$"),
            location=r"(?P<file>[^\s:]+):(?P<line>\d+)(?:: [\w.]+)?$",
            detail=r' +\| (?!Traceback| *[~^]|  File ".*-packages)',  # the members of an exception group
            minor=r" {4}|\w+ = <|self = |The above exception|During handling|Traceback \(|E\s+\? ",
            output=r"-+ Captured .+ -+$",
            innermost_last=True,
        ),
        Block(
            r"E   (?P<message>.+)",
            then=r"(?P<file>[^\s:]+):(?P<line>\d+): ",
            after=r"=+ FAILURES =",
            until=r"_+ .* _+$|=+ \w",
        ),
        Block(r"(?P<file>[^\s:]+):(?P<line>\d+): (?P<message>.+)", after=r"=+ FAILURES =", until=r"_+ .* _+$|=+ \w"),
        Block(
            r"  (?P<file>\S+):(?P<line>\d+): (?P<rule>\w+): (?P<message>.*)",
            severity="warning",
            after=r"=+ warnings summary",
            until=r"-- Docs: ",
            body=r"  (?!\S+:\d+: )",
            minor=r"\s",
        ),
        Block(r"(?:FAILED|ERROR) " + _TEST + r"(?: - (?P<message>.*))?$", body=r"  ", mention=True),
        Block(_TEST + r" (?:FAILED|ERROR) *(?:\[ *\d+%\])?$", mention=True),
        Block(r"\[gw\d+\] \[ *\d+%\] (?:FAILED|ERROR) " + _TEST + "$", mention=True),
    ],
)
