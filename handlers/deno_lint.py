"""deno lint."""

from boundrun.summary.rules import Block, Handler

_DOCS = r" +docs: https://(?:docs\.deno\.com/lint|lint\.deno\.land)/"

HANDLER = Handler(
    "deno_lint",
    "lint",
    signature=_DOCS,
    totals=r"Found \d+ problems?\b|Checked \d+ files?$",
    noise=_DOCS,
    blocks=[
        Block(
            r"error\[(?P<rule>[a-z][\w/-]+)\]: (?P<message>.+)",
            then=r" *--> (?P<file>.+\.[cm]?[jt]sx?):(?P<line>\d+):\d+$",
            body=r"\s|\d+ \|",
            detail=r" *= hint: ",
        ),
        Block(r"Error linting: (?P<file>.+)", headline=r" +\w*Error: "),
    ],
)
