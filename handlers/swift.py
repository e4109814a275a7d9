"""swift build and swift test, with XCTest and Swift Testing, also under xcodebuild."""

from boundrun.summary.rules import Block, Handler, any_of

_PATH = r"(?:/[^:\"]*|[^\s:\"/][^\s:\"]*)\.(?:swift|mm?)"
_PLACE = rf"(?P<file>{_PATH}|<unknown>):(?P<line>\d+):"
# `Class.method` on Linux, and `-[Module.Class method]` on Apple's systems.
_CASE = r"(?:-\[(?:\w+\.)?)?(?P<parent>\w+)[. ](?P<name>\w+)(?:\]|\(\))?"
_EXECUTED = r"\s+Executed \d+ tests?, with "
# Swift Testing starts each line with a symbol, which on macOS is from a private range of Unicode.
_MARK = r"(?:[^\w\s] {1,2})?"
_TEST = _MARK + r"(?:Test|Suite) (?P<name>\"[^\"]*\"|[^\s\"]+)(?: \(aka '[^']*'\))? "
_RUN = _MARK + r"Test run with \d+ tests? "
_NOTES = r"[↳±\U00100135\U0010017a] |  +\S"

HANDLER = Handler(
    "swift",
    "test",
    signature=any_of(
        r"Test (?:Suite|[Cc]ase) '.*' (?:started|passed|failed)|Building for (?:debugging|production)\.\.\.$",
        _MARK + r"Test run started\.$",
        _RUN,
        r"(?=[^:]*\.swift:)" + _PATH + r":\d+:\d+: (?:error|warning): ",
    ),
    totals=any_of(_EXECUTED, _RUN, r"Build (?:of \w+ '.*' )?complete!"),
    stopped=r"error: (?:Exited with unexpected signal|fatalError$)|(?:\S+ )?Fatal error: |Restarting after unexpected",
    noise=any_of(
        r"Test (?:Suite|[Cc]ase) '.*' (?:started|passed|skipped)\b|Test Suite '.*' failed at ",
        _MARK + r"(?:Test run started\.|Testing Library Version: |Target Platform: |(?:Test case p|P)assing \d+ arg)",
        _TEST + r"(?:started\.$|(?:with \d+ test cases? )?passed after |skipped\b|recorded a known issue)",
        _MARK + r"Suite .* failed after ",
        r"\[\d+/\d+\] |Building for \w+\.\.\.$|(?:Fetch|Comput|Creat)(?:ing|ed) (?:https?:|version for|working copy)",
        r"Working copy of \S+ resolved|error: (?:fatalError|emit-module command failed.*)$",
    ),
    blocks=[
        Block(
            _PLACE + r" error: " + _CASE + r" : (?P<message>.*)",
            end=r"Test (?:Suite|[Cc]ase) '",
            detail=r".",
        ),
        Block(
            _TEST + r"recorded an issue(?: with \d+ arguments? .*?)?(?: at (?P<file>[^\s:]+):(?P<line>\d+):\d+)?"
            r": (?P<message>(?:Expectation failed|Caught error|Issue recorded|Time limit|Confirmation|Known issue).*)",
            body=_NOTES,
            detail=r".",
        ),
        Block(_TEST + r"recorded an issue(?P<message>.*)", body=_NOTES, detail=r"."),
        Block(
            _PLACE + r"\d+: (?P<severity>error|warning): (?P<message>.+?)(?: \[#(?P<rule>[\w-]+)\])?$",
            body=r"\s|\d+ \||[^:]+\.swift:\d+:\d+: note: ",
            detail=r"[ |]+[`|]- |[^:]+:\d+:\d+: note: ",
        ),
        Block(r"(?:" + _PLACE + r" )?(?:Fatal error|Precondition failed|Assertion failed): (?P<message>.+)"),
        Block(r"Test [Cc]ase '" + _CASE + r"' failed\b", mention=True),
        Block(rf"(?!{_MARK}Suite )" + _TEST + r"(?:with \d+ test cases? )?failed after ", mention=True),
        Block(r"\t(?:\w+\.)?" + _CASE + "$", after=r"Failing tests:$", until=r"\S", mention=True),
    ],
)
