"""Biome's default and GitHub reporters."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"(?:Checked|Formatted|Linted) \d+ file(?:s|\(s\))? in \d"
_HEADING = r"(?P<file>[^\s:]+)(?::(?P<line>\d+):\d+)? (?P<rule>[a-z][\w/]*) +(?:[A-Z]+ +)*━+$"

HANDLER = Handler(
    "biome",
    "lint",
    signature=any_of(_TOTALS, r"\S+ (?:lint|assist)/\w+/\w+ +(?:FIXABLE +)?━|::\w+ title=lint/"),
    totals=any_of(_TOTALS, r"Found \d+ (?:errors?|warnings?|infos?)\.$"),
    keep=r"Diagnostics not shown: |Skipped \d+ suggested fixes",
    blocks=[
        Block(r"(?:check|lint|format|ci) ━+$", severity="noise", body=r"  [×✖] Some (?:errors|warnings) were emitted"),
        Block(
            _HEADING,
            severity="warning",
            headline=r"  (?:(?P<severity>[×✖])|[!⚠]) (?P<message>.+)",
            detail=r"[ \d]+│ [-+] ",
            minor=r"  [iℹ] |[ \d]+│",
        ),
        Block(
            r"::(?:(?P<severity>error|warning)|notice) title=(?P<rule>(?:lint"
            r"|assist)/[\w/]+|format|parse|organizeImports)"
            r",file=(?P<file>[^,]+),line=(?P<line>\d++)[^:]*::(?P<message>.*)",
            severity="warning",
        ),
    ],
)
