"""Prettier's --check and --write."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = (
    r"\[warn\] Code style issues (?:found|fixed) in"
    r"|All matched files use Prettier|Error occurred when checking code style"
)
_FILE = r"(?P<file>[^\s:]+\.\w+)"

HANDLER = Handler(
    "prettier",
    "lint",
    signature=any_of(_TOTALS, r"Checking formatting\.\.\.$|\S+\.\w+ \d+ms \(unchanged\)$|\[error\] \S+: SyntaxError: "),
    command=r"(?:\S*/)?(?:npx )?prettier .*--write",
    totals=_TOTALS,
    noise=r"Checking formatting\.\.\.$|\S+\.\w+ \d+ms \((?:unchanged|cached)\)",
    blocks=[
        Block(
            r"\[error\] " + _FILE + r": (?P<message>\w*Error: .*?)(?: \((?P<line>\d+):\d+\))?$",
            body=r"\[error\] (?:[ >]|\d+ \|)",
            detail=r"\[error\] (?:>| +\| )",
            minor=r"\[error\] +\d",
        ),
        Block(r"\[(?P<rule>warn)\] " + _FILE + "$", body=r"(?!)"),
        Block(_FILE + r" \d+ms$", severity="change", body=r"(?!)"),
    ],
)
