"""esbuild, also inside tsup and Angular's builder."""

from boundrun.summary.rules import Block, Handler, any_of

_MARK = r"[✘X▲] \[(?P<severity>ERROR|WARNING)\] "
_COUNTS = r"\d+ (?:warnings?|errors?)(?: and \d+ errors?)?$|\d+ of \d+ (?:warnings?|errors?) .*shown"

HANDLER = Handler(
    "esbuild",
    "build",
    signature=any_of(_MARK, r"⚡ Done in \d"),
    totals=any_of(r"⚡ Done in \d", _COUNTS),
    noise=r"  \S+ +[\d.]+[km]?b(?: ⚠️?)?$|  \.\.\.and \d+ more output files?",
    blocks=[
        Block(
            _MARK + r"(?P<message>.+?)(?: \[(?P<rule>[a-z-]+)\])?$",
            location=r"    (?P<file>\S.*):(?P<line>\d+):\d+:$",
            minor=r"  You can mark the path ",
        ),
    ],
)
