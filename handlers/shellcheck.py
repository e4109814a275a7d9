"""ShellCheck's default and gcc formats."""

from boundrun.summary.rules import Block, Handler, any_of

_IN = r"In (?P<file>.+) line (?P<line>\d+):$"
_SAYS = r"\s*\^-*\^? (?P<rule>SC\d{4})(?: \((?P<severity>\w+)\))?: (?P<message>.+)"
_GCC = r"(?P<file>[^\s:]+):(?P<line>\d+):\d+: (?P<severity>\w+): (?P<message>.+) \[(?P<rule>SC\d{4})\]$"

HANDLER = Handler(
    "shellcheck",
    "lint",
    signature=any_of(r"\s*\^-*\^? SC\d{4}\b", _GCC),
    command=r"shellcheck\b",
    noise=r"For more information:$|  https://www\.shellcheck\.net/wiki/",
    blocks=[
        Block(_SAYS, under=_IN, opens=_IN, body=r"(?!)"),
        Block(_GCC),
        Block(r"Did you mean:$", then=r".", severity="noise", after=_SAYS, until=_IN, body=r"(?!)"),
    ],
)
