"""Oxlint's default and agent formats."""

from boundrun.summary.rules import Block, Handler, any_of

_FOUND = r"Found \d+ warnings? and \d+ errors?\.$"
_RULE = r"(?P<rule>[\w-]+\([\w/-]+\))"
_SAYS = rf"(?:{_RULE}: )?(?P<message>.+)"
_ONE_LINE = r"(?P<file>[^\s:]+\.(?:[cm]?[jt]sx?|vue|svelte|astro)):(?P<line>\d+):\d+: (?P<severity>error|warning)"

HANDLER = Handler(
    "oxlint",
    "lint",
    signature=any_of(_FOUND, f"{_ONE_LINE} {_RULE}: "),
    totals=_FOUND,
    noise=r"Finished in \S+ on \d+ files? ",
    blocks=[
        Block(
            r"  (?P<severity>[x×!⚠]) " + _SAYS,
            then=r" +(?:,-|╭─)\[(?P<file>.+):(?P<line>\d+):\d+\]$",
            body=r" +(?:\d+ )?[|│:·`╰]| +(?:help|note): | {6,}\S",
            detail=r" +(?:help: |\d+ [|│]|[:·])",
        ),
        Block(rf"{_ONE_LINE}:? {_SAYS}"),
    ],
)
