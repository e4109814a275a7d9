"""ty, in the full and the concise form."""

from boundrun.summary.rules import Block, Handler, any_of

_LEVEL = r"(?P<severity>error|warning|info)\[(?P<rule>[a-z]+(?:-[a-z]+)+)\]"
_PLACE = r"(?P<file>[^\s:]+\.(?:pyi?|ipynb))(?::cell \d+)?:(?P<line>\d+):\d+"
_FOUND = r"Found \d+ diagnostics?$"

HANDLER = Handler(
    "ty",
    "lint",
    signature=any_of(_FOUND, f"{_PLACE}: {_LEVEL} "),
    totals=_FOUND,
    blocks=[
        Block(
            _LEVEL + r": (?P<message>.+)",
            then=f" *--> {_PLACE}$",
            body=r" *\d* [|+-](?: |$)|(?:help|info|note): | *(?:-->|:::) |\.\.\.$",
            minor=r"info: rule `",
        ),
        Block(f"{_PLACE}: {_LEVEL} (?P<message>.+)"),
    ],
)
