"""tape, which names a test in a comment and numbers its assertions."""

from boundrun.handlers._javascript import ERROR, NOWHERE
from boundrun.summary.rules import Block, Handler, any_of

_COUNTS = r"# (?:pass|fail|skip|todo)  \d+$"
_OPERATOR = r"    operator: \w+$"
_FAILED = r"not ok \d+ (?!- |.*# (?i:todo|skip))"
_COMPLAINT = any_of(ERROR, r"plan != count|test timed out|test exited without ending|\.end\(\) ")
_TITLE = r"# (?!tests \d+$|(?:pass|fail|skip|todo)  \d+$|ok$)(?P<name>\S.*)"
_END = r"  \.\.\.$"

HANDLER = Handler(
    "tape",
    "test",
    signature=any_of(_COUNTS, _OPERATOR, r"ok \d+ should be (?:strictly|deeply|loosely) eq"),
    totals=_COUNTS,
    roll=r"(?P<started>#) (?!tests \d+$|ok$)(?:SKIP )?(?P<name>.+)",
    library=NOWHERE,
    blocks=[
        # Most headings are only the assertion's title. What went wrong is then the comparison.
        *(
            Block(
                start,
                then=r"  ---$",
                under=_TITLE,
                body=r"  ",
                last=_END,
                home=r"    at: (?:.* \()?(?:file://)?(?P<file>[^()]+):\d+:\d+\)?$",
                headline=headline,
                location=r" {6,}at ",
                minor=r"    (?:at|stack): | +Error: ",
            )
            for start, headline in ((rf"{_FAILED}(?P<message>(?:{_COMPLAINT}).*)", ""), (_FAILED, _OPERATOR))
        ),
        # Frames beyond this one belong to the test that ran before.
        Block(r" {10}at Test\.run \(.*tape[/\\]lib", severity="noise", body=r" {10}at ", last=_END),
        Block(_TITLE, severity="noise", body=r"(?!)"),
    ],
)
