"""Karma's progress and dots reporters."""

from boundrun.handlers._javascript import COVERAGE, NOWHERE
from boundrun.summary.rules import Block, Handler, any_of

_BROWSER = r"[A-Z][A-Za-z ]{1,30} [\d.]+ \([^()]+\)"
_EXECUTED = _BROWSER + r": Executed \d+ of \d++"
_STAMP = r"(?:\d\d \d\d \d{4} [\d:.]+:)?"

HANDLER = Handler(
    "karma",
    "test",
    signature=any_of(_EXECUTED, _STAMP + r"INFO \[karma(?:-server)?\]: "),
    # Until the run ends, the progress line gives its total time as 0.
    totals=any_of(_EXECUTED + r".* \((?!0 secs)[\d.]+ (?:secs?|mins?) ", r"TOTAL: \d+ (?:FAILED|SUCCESS)"),
    noise=any_of(
        _EXECUTED + r".* \(0 secs / ",
        _STAMP + r"(?:INFO|DEBUG) \[[^\]]+\]: ",
        r"\.+$",
    ),
    library=NOWHERE,
    blocks=[
        Block(_BROWSER + r" (?P<name>.+) FAILED$", body=r"\t", headline=r"\t(?!at )\S", location=r"\s+at |\t\S*@"),
        Block(_BROWSER + r" ERROR$", body=r"\s", headline=r"  (?!An error was thrown|at )\w"),
        Block(_STAMP + r"ERROR \[(?:launcher|karma[\w-]*|config|preprocess\w*|plugin|reporter)\]: (?P<message>.*)"),
        # What the page logged with console.error, which fails no test.
        Block(rf"(?:{_BROWSER} )?(?:ERROR|WARN): (?P<message>'.*)", severity="warning"),
        *COVERAGE,
    ],
)
