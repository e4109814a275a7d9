"""CTest: plain, with --output-on-failure and with -V."""

from boundrun.summary.rules import Block, Handler, any_of

_RESULT = r" *\d+/\d+ Test +#\d+: "
_START = r" +Start +\d+: "
_TOTALS = r"\d+% tests passed, \d+ tests? failed out of "
_VERDICT = r"(?P<message>(?:\*\*\*(?!Skipped|Not Run \(Disabled)|Subprocess |Child )\D*)"
_NAME = r"(?P<name>\S+(?: [^\s.*]\S*)*?) \.*"
_FAILED = _RESULT + _NAME + _VERDICT

HANDLER = Handler(
    "ctest",
    "test",
    signature=any_of(_RESULT, _TOTALS, r"Test project (?:/|[A-Z]:)"),
    label=r"(?P<stream>\d{1,4}):(?: |$)",
    totals=any_of(_TOTALS, r"No tests were found!!!"),
    keep=r"Output from these tests are in: ",
    noise=any_of(
        _START,
        _RESULT + r".*(?: Passed|\*Skipped|\(Disabled\)) +[\d.]+ sec$",
        r"Test project |Internal ctest changing|UpdateCTestConfiguration",
        r"(?:Done c|C)onstructing a list of tests|test \d+$",
        r"Updating test list|Added \d+ tests to meet|Checking test dependency|Total Test time",
        r"Test command: |Working Directory: |Test timeout computed|Errors while running CTest|Use \"--rerun-failed",
    ),
    blocks=[
        # Why a test did not run stands above its result.
        Block(
            _RESULT + _NAME + r"\*\*\*Not Run(?! \(Disabled)",
            opens=_START + r"(?P<name>.+)",
            body=r"(?!)",
            headline=r"Unable to find |Failed (?:test dependencies: |to )|Test not available",
            minor=r".",
        ),
        Block(
            _FAILED,
            # With -V the output comes first. Another test's result is as far as it can reach.
            opens=any_of(r"Test timeout computed", _RESULT + r"(?P<name>\S+)"),
            end=any_of(_RESULT, _START, r"test \d+$|The following tests|=+\d+=+ERROR: |WARNING: \w+Sanitizer"),
            headline=r"(?! *\d+/\d+ Test ).*(?:[Aa]ssert|[Ee]xpected|FAILED|ERROR|[Ee]rror:|what\(\):)",
        ),
        Block(r"The following tests FAILED:", severity="content", body=r"\s+\d+ - "),
        Block(r"The following tests (?:passed|did not run):", severity="noise", body=r"\t"),
    ],
)
