"""Pylint's text formats, old and new."""

from boundrun.summary.rules import Block, Handler, any_of

_MODULE = r"\*{13} Module (?P<file>\S+)"
_CODE = r"(?P<rule>(?P<severity>[CRWEFI])\d{4})"
_RATED = r"Your code has been rated at "
_SOURCE = r"\s|==\S+:"

HANDLER = Handler(
    "pylint",
    "lint",
    signature=any_of(_MODULE, _RATED),
    totals=_RATED,
    noise=_MODULE,
    blocks=[
        Block(r"(?P<file>[^\s:]+):(?P<line>\d+):(?:\d+:)? " + _CODE + r": (?P<message>.+)", body=_SOURCE),
        Block(r"(?P<file>[^\s:]+):(?P<line>\d+): \[" + _CODE + r"[^\]]*\] (?P<message>.+)", body=_SOURCE),
        Block(
            r"(?P<severity>[CRWEFI]): *(?P<line>\d+), *\d+: (?P<message>.+?)(?: \((?P<rule>[a-z-]+)\))?$",
            under=_MODULE,
            body=_SOURCE,
        ),
        Block(r"Report$", then=r"======$", severity="content", end=_RATED, minor=r"[-+=]+$"),
    ],
)
