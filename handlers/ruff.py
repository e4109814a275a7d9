"""Ruff's check and format, in the full and the concise form."""

from boundrun.handlers.flake8 import DIAGNOSTIC
from boundrun.summary.rules import Block, Handler, any_of

_ARROW = r" *--> (?P<file>[^:]+\.(?:pyi?|ipynb))(?::cell \d+)?:(?P<line>\d+):\d+$"
_SOURCE = r" *\d* [|+-](?: |$)|help: |info: |note: | *(?:-->|:::) |\.\.\.$"
_SYNTAX = r"(?P<file>[^\s:]+\.pyi?):(?P<line>\d+):\d+: (?P<rule>SyntaxError|invalid-syntax): (?P<message>.+)"
_FOUND = r"Found \d+ errors?(?: \(\d+ fixed, \d+ remaining\))?\.$"

HANDLER = Handler(
    "ruff",
    "lint",
    signature=any_of(_FOUND, _ARROW, r"All checks passed!$|ruff failed$|Would reformat: "),
    totals=any_of(_FOUND, r"All checks passed!$|\d+ files? (?:would be reformatted|already formatted)[^.]*$"),
    keep=r"\[\*\] \d+ (?:potentially )?fixable|No fixes available",
    blocks=[
        Block(r"(?P<rule>unformatted): (?P<message>.+)", then=_ARROW, body=_SOURCE, minor=_SOURCE),
        Block(
            r"(?P<rule>[A-Z]{1,5}\d{1,4}|[a-z]+(?:-[a-z]+)+):? (?P<message>.+)",
            then=_ARROW,
            body=_SOURCE,
            minor=r" *\d* [+-](?: |$)|note: ",
        ),
        Block(DIAGNOSTIC, then=r" +\|$", body=_SOURCE + "| += help"),
        Block(DIAGNOSTIC, body=r"(?!)"),
        Block(_SYNTAX, body=_SOURCE),
        Block(r"(?P<message>Would reformat): (?P<file>.+)"),
        Block(r"ruff failed$", body=r"\s|\d+ \||invalid |unknown ", headline=r"  Cause: |invalid |unknown "),
    ],
)
