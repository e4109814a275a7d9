"""Pyrefly."""

from boundrun.summary.rules import Block, Handler, any_of

_LEVEL = r"(?P<severity>ERROR| ?WARN) "
_SAYS = r"(?P<message>.+) \[(?P<rule>[a-z-]+)\]$"
_PLACE = r"(?P<file>[^\s:]+\.pyi?):(?P<line>\d+):\d++"
_TOTALS = r" INFO [\d,]+ errors?(?: \(.*\))?$"

HANDLER = Handler(
    "pyrefly",
    "lint",
    signature=any_of(_TOTALS, r" INFO Checking project configured at "),
    totals=_TOTALS,
    blocks=[
        Block(_LEVEL + _SAYS, then=f" *--> {_PLACE}$", body=r"\s(?!INFO|WARN)|\d+ \||\.\.\.$"),
        Block(rf"{_LEVEL}{_PLACE}\S*: {_SAYS}"),
    ],
)
