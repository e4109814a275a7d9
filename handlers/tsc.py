"""The TypeScript compiler, plain and with --pretty."""

from boundrun.summary.rules import Block, Handler

_SAYS = r"(?P<severity>error|warning) (?P<rule>TS\d+): (?P<message>.*)"
_PLAIN = r"(?P<file>[^\s(][^(]*(?:\([^\d(][^(]*)*)\((?P<line>\d+),\d+\): " + _SAYS
_PRETTY = r"(?P<file>(?=\S)[^:]+):(?P<line>\d+):\d+ - " + _SAYS

HANDLER = Handler(
    "tsc",
    "build",
    signature=r"(?:\S.*(?:\d\):|\d -) )?error TS\d+: ",
    totals=r"(?:\[?[\d:]+(?: [AP]M)?\]?(?: -)? )?Found \d+ errors?\b(?: in |\.)",
    stopped=r".*error TS(?:1\d{3}|5\d{3}|18003): ",  # a syntax or configuration error: types are not checked
    blocks=[
        Block(_PLAIN, detail=r"\s+\w"),
        Block(_PRETTY, body=r"\s|\d+ ", detail=r"\s+[A-Z'].*[.?]$"),
        Block(_SAYS),
        Block(r"Errors  Files$", severity="noise"),
    ],
)
