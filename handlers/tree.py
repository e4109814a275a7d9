"""tree."""

from boundrun.summary.rules import Handler

_TOTALS = r"\d+ director(?:y|ies)(?:, \d+ files?)?$"

HANDLER = Handler(
    "tree",
    "content",
    signature=_TOTALS,
    command=r"tree(?: |$)",
    totals=_TOTALS,
    keep=r".*\[error opening dir\]$",
    nesting=r"(?:[│| ][ \xa0]{3})*(?:[├└]──|[|`]--) ",
)
