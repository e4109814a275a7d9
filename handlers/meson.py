"""Meson: setup, compile and test."""

from boundrun.summary.rules import Block, Handler, any_of

_COUNT = r" *\d+/\d+ "
_NAME = r"(?P<name>\S+(?: \S+)*?) +"
_FAILED = _COUNT + _NAME + r"(?:FAIL|TIMEOUT|ERROR|UNEXPECTEDPASS) +[\d.]+ ?s"
_PASSED = _COUNT + r"\S.* (?:OK|SKIP|EXPECTEDFAIL) +[\d.]+ ?s"
_PLACE = r"(?P<file>\S*meson(?:\.build|_options\.txt|\.options)):(?P<line>\d+):(?:\d+:)? "

HANDLER = Handler(
    "meson",
    "test",
    signature=any_of(
        r"The Meson build system|INFO: autodetecting backend",
        r"Full log written to \S+meson-logs|\S*meson\.build:\d+:\d+: ERROR",
    ),
    totals=r"(?:Ok|Fail): {2,}\d+$|(?:Timeout|Unexpected Pass): {2,}[1-9]|Build targets in project: ",
    keep=r"(?:Full log written to|A full log can be found at) ",
    noise=any_of(
        _PASSED,
        r"(?:Ok|Fail|Expected Fail|Unexpected Pass|Skipped|Timeout): {2,}\d+$|Summary of Failures:",
        r"The Meson build system",
        r"(?:Source dir|Build dir|Build type|Project name|Project version|Host machine cpu[ a-z]*): ",
        r"\S+ (?:compiler|linker) for the \w+ machine: ",
        r"(?:Has header|Checking (?:for|if|whether)|Compiler for|Header) .*: (?:YES|NO)",
        r"(?:Run-time dependency|Dependency|Program|Library) \S+ found: YES",
        r"INFO: (?:autodetecting|calculating) backend",
    ),
    blocks=[
        Block(
            _FAILED,
            then=r">>> ",
            end=any_of(_COUNT, r"Summary of Failures:|=+\d+=+ERROR: "),
            last=r"―{20,}$",
            headline=r"(?!>>> ).*(?:[Aa]ssert|[Ee]xpected|ERROR|[Ee]rror:)",
            minor=r">>> |―|std(?:out|err):$",
        ),
        Block(_FAILED, mention=True),
        Block(_PLACE + r"(?P<severity>ERROR|WARNING): (?P<message>.+)"),
    ],
)
