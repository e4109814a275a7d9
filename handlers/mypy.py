"""mypy, plain and with --pretty."""

from boundrun.summary.rules import Block, Handler, any_of

_PLACE = r"(?P<file>[^\s:]+\.pyi?)(?::(?P<line>\d+)(?::\d+){0,3})?: "
_NOTE = r"[^\s:]+\.pyi?(?::\d+){0,4}: note: "
_ERROR = _PLACE + r"(?P<severity>error|warning): "
_TOTALS = r"Found \d+ errors? in \d+ files? \(|Success: no issues found in \d"

HANDLER = Handler(
    "mypy",
    "lint",
    signature=any_of(_TOTALS, _PLACE + "error: "),
    totals=_TOTALS,
    noise=_NOTE + r"(?:See https://|By default the bodies of untyped)",
    stopped=r"Found .*errors prevented further checking",
    blocks=[
        Block(_ERROR + r"(?P<message>.+)  \[(?P<rule>[a-z-]+)\]$", body=any_of(_NOTE, r"    "), detail=_NOTE),
        # --pretty wraps the message, and the code then ends a later line.
        Block(
            _ERROR + r"(?P<message>.+)",
            then=r"(?!\S+\.pyi?:)(?:.* )?\[(?P<rule>[a-z-]+)\]$",
            body=any_of(_NOTE, r"    "),
            detail=r"\S| \[",
        ),
        Block(_ERROR + r"(?P<message>.+)", body=any_of(_NOTE, r"    |.*\[[a-z-]+\]$"), detail=_NOTE),
        Block(_PLACE + r"note: (?P<message>Revealed type .+)", severity="content"),
    ],
)
