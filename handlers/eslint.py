"""ESLint's default format."""

from boundrun.summary.rules import Block, Handler

_FILE = r"(?P<file>(?:/|[A-Z]:\\)\S.*\.\w+|[\w.@/-]+\.\w+)$"

HANDLER = Handler(
    "eslint",
    "lint",
    signature=r"[✖×] \d+ problems? \(\d+ errors?, \d+ warnings?\)",
    totals=r"[✖×] \d+ problems? \(",
    keep=r"  \d+ errors? and \d+ warnings? potentially fixable|ESLint found too many warnings",
    blocks=[
        Block(
            r" +(?P<line>\d+):\d+ +(?P<severity>error|warning) +(?P<message>\S+(?: \S+)*)(?:  +(?P<rule>[\w@/-]+)$)?",
            under=_FILE,
            body=r"(?!)",
        ),
    ],
)
