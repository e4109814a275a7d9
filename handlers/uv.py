"""uv: sync, lock, add and its pip interface."""

from boundrun.summary.rules import Block, Handler, any_of

_COUNT = r"(?:Resolved|Installed|Uninstalled|Audited|Checked) \d+ packages? in \d"
_OWN = any_of(
    r"No solution found when|The lockfile at `|Distribution `",
    r"Failed to (?:build|download|fetch|prepare|install|spawn)\b[^`]*`",
)

HANDLER = Handler(
    "uv",
    "install",
    signature=any_of(_COUNT, rf"(?:error:| +×) (?:{_OWN})"),
    # No totals: `uv run` prints its counts before the program starts, so they do not say that anything ended.
    keep=any_of(_COUNT, r"Creating virtual environment at: |Successfully built \S+\.(?:whl|gz)$|Updated \S+ v\S+ -> v"),
    noise=r"Prepared \d+ packages? in | *Download(?:ing|ed) [\w.-]+(?: \([\d.]++\w*\))?$"
    r"| +Buil(?:ding|t) \S+(?: @ |==)",
    blocks=[
        Block(
            rf"(?:error:| +×) (?P<message>(?:{_OWN}).*)",
            body=r" |hint: ",
            headline=r" +(?:[\w.]*(?:Error|Exception)\b|\S+ (?:fatal )?error\b|(?:cause:|╰─▶) Because)",
            detail=r" *(?:hint|help|cause|Caused by): | +[├╰]─▶|.*(?:[Bb]ecause|conclude|depends? on|unsatisfiable)\b",
            minor=r" +(?:copying|creating|running|writing|reading|adding) ",
            innermost_last=True,
        ),
        Block(r" (?P<rule>[-+~]) (?P<name>[\w.-]+==\S+)", severity="change", end="."),
    ],
)
