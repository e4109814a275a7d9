"""RuboCop's progress, clang and emacs formats, and Standard with --format progress."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"\d+ files? inspected, (?:\d+|no) offenses? detected"
_OFFENCE = (
    r"(?P<file>[^\s:]+):(?P<line>\d+):\d+: (?P<severity>[IRCWEF]): (?:\[[A-Z]\w+\] )?"
    r"(?:(?P<rule>\w+(?:/\w+)+): )?(?P<message>.+)"
)

HANDLER = Handler(
    "rubocop",
    "lint",
    signature=any_of(_TOTALS, _OFFENCE),
    totals=_TOTALS,
    noise=r"Inspecting \d+ files?$|[.IRCWEF]+$|Offenses:$|\(Using Ruby [\d.]+ parser",
    blocks=[
        # The source line may be any text, so it is known by the report that it stands in.
        Block(_OFFENCE, after=r"Offenses:$", until=_TOTALS, last=r"\s*\^+$"),
        Block(_OFFENCE, body=r"\s*\^+$"),
        Block(r"The following cops were added to RuboCop", severity="noise", last=r"For more information: "),
        Block(r"Tip: Based on detected gems", severity="noise", body=r"  |You can opt out|The following RuboCop"),
    ],
)
