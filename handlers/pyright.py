"""Pyright and basedpyright."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"\d+ errors?, \d+ warnings?, \d+ (?:informations?|infos?|notes?)$"
_SAYS = r"(?> +(?P<file>\S.*\.pyi?):(?P<line>\d+):\d+ - (?P<severity>error|warning|information|note): )"
_RULE = r" \((?P<rule>report\w+)\)$"

HANDLER = Handler(
    "pyright",
    "lint",
    signature=any_of(_TOTALS, _SAYS),
    totals=_TOTALS,
    noise=r"(?:/|[A-Za-z]:\\)\S+\.pyi?$|Found \d+ source files?$|pyright \d",
    blocks=[
        Block(_SAYS + r"(?P<message>.+)" + _RULE),
        Block(_SAYS + r"(?P<message>.+)", then=r"\s\s\s.*" + _RULE, detail=r"\s"),
        Block(_SAYS + r"(?P<message>.+)", detail=r"\s"),
    ],
)
