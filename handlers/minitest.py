"""Minitest, with Rails' runner and minitest-reporters."""

from boundrun.handlers._ruby import EXCEPTION, LIBRARY
from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors"
_FINISHED = r"Finished (?:tests )?in [\d.]+s"
_HEADING = r" *(?:\d+\) )?(?:Failure|Error):$"
_TEST = r"(?P<name>[A-Z][^#]*#.+?)(?: \[(?P<file>[^\[\]:]+):(?P<line>\d+)\])?:$"

HANDLER = Handler(
    "minitest",
    "test",
    signature=any_of(_TOTALS, r"Run options: .*--seed \d"),
    totals=_TOTALS,
    keep=any_of(r"Run options: .*--seed \d", _FINISHED),
    noise=any_of(
        _HEADING,
        r"# Running(?: tests)?:$|[.SFE]+$|(?:\S.* = )?[\d.]+ s = [.SFE]$|  test_.* (?:PASS|SKIP) \([\d.]+s\)$",
        r"You have skipped tests\.",
    ),
    library=LIBRARY,
    blocks=[
        Block(r" *\d+\) Skipped:$", then=_TEST, severity="noise", last=r"\S"),
        Block(
            _TEST,
            after=_HEADING,
            until=rf"(?!{_HEADING})",
            end=any_of(_HEADING, _FINISHED, r"[.SFE]+$"),
            last=r"(?:bin/)?rails test \S",
            headline=any_of(EXCEPTION, r"Expected\b"),
        ),
        Block(r" ?(?:FAIL|ERROR)(?:\[\"| )(?P<name>[\w:]*#?test_[^\"(]+)", body=r"\s", headline=EXCEPTION),
        Block(r"  (?P<name>test_.*\S) +(?:FAIL|ERROR) \([\d.]+s\)$", body=r"   |[\w:]+: ", headline=EXCEPTION),
    ],
)
