"""Black, also with --check and --diff."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"\d+ files? (?:would be )?(?:reformatted|left unchanged).*\.$|\d+ files? (?:would fail|failed) to reformat"
_CHEER = r"(?:All done! (?:✨|\\u2728)|Oh no! (?:💥|\\U0001f4a5))"

HANDLER = Handler(
    "black",
    "lint",
    signature=any_of(_TOTALS, _CHEER, r"would reformat \S"),
    totals=_TOTALS,
    noise=any_of(_CHEER, r"\S+ (?:already well formatted|wasn't modified on disk|ignored: matches )"),
    blocks=[
        Block(
            r"error: (?P<message>cannot (?:format|parse)\b.+)",
            body=r"    |\w+Error: ",
            detail=r".",
        ),
        Block(r"(?P<message>would reformat) (?P<file>.+)", body=r"(?!)"),
        Block(r"(?P<message>reformatted) (?P<file>.+)", severity="change", body=r"(?!)"),
        Block(
            r"--- (?P<file>[^\t]+\.pyi?)\t\d{4}-",
            then=r"\+\+\+ ",
            body=r"[ +@\\-]",
            headline=r"--- ",
            minor=r" |\+\+\+ ",
        ),
    ],
)
