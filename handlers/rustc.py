"""rustc, cargo build and check, and clippy, also with --message-format short."""

from boundrun.handlers._rust import HINTS, PANIC
from boundrun.summary.rules import Block, Handler, any_of

_SAYS = r"(?P<severity>error|warning)(?:\[(?P<rule>E\d+)\])?: (?P<message>.+)"
_CRATE = r" +(?:Compiling|Checking|Documenting|Downloaded|Downloading|Fresh|Adding) [\w-]+ v\d"
_FINISHED = r" +Finished .*target\(s\) in "
_ENDED = r"error: (?:[Cc]ould not (?:compile|document) `|aborting due to )"

HANDLER = Handler(
    "rustc",
    "build",
    signature=any_of(_CRATE, _FINISHED, _ENDED, r" *--> \S+\.rs:\d|\S+\.rs:\d+:\d+: (?:error|warning)"),
    totals=any_of(_FINISHED, _ENDED),
    keep=r"warning: `[^`]+` \([^)]+\) generated \d| +Install(?:ed|ing) (?:package `|/)",
    noise=any_of(
        _CRATE,
        HINTS,
        (
            r" +(?:Updating (?:crates\.io index|registry)|Downloading crates"
            r"|Downloaded \d+ crates?|Locking \d|Blocking waiting)"
        ),
        r"(?:For more information about (?:this|an) error|Some errors have detailed explanations)",
        r"warning: (?:build failed, waiting|\d+ warnings? emitted)|\s+cargo::?(?:rerun-if|rustc-)",
    ),
    blocks=[
        Block(
            _SAYS,
            then=r" *--> (?P<file>.+?):(?P<line>\d+):\d+$",
            body=r" +[|=+~-]| *\d+ *[|+~-]| *(?:-->|:::) |(?:help|note): |\.\.\.| {6,}(?![A-Z]\w+ )",
            detail=r" *= (?:help: (?!for further|to override)|note: (?!`[#-]|this \w+ originates))|help: |note: ",
            minor=r" *= (?:help: (?:for further|to override)|note: (?:`#|this \w+ originates))",
        ),
        Block(r"(?P<file>[^\s:]+\.rs):(?P<line>\d+):\d+: " + _SAYS),
        Block(r"error\[(?P<rule>E\d+)\]: (?P<message>.+)"),
        Block(
            (
                r"error: (?P<message>(?:failed to (?:run custom build|select a|parse|load|get|download)"
                r"|linking with|no matching package).+)"
            ),
            body=any_of(
                r"\s+(?!\s|[A-Z]\w+ing )|Caused by:|location searched",
                r"required by|versions that|all possible|failed to select",
            ),
            headline=any_of(PANIC, r"\s+(?:error\b|Error\b)|.*(?:undefined reference|cannot find -l)"),
            minor=r"\s+(?:--- std|[A-Z_a-z0-9-]+ = (?:None|Some)|= note: (?:LC_ALL|\"))",
        ),
        Block(r"Caused by:$", then=r"  process didn't exit successfully: (?P<message>.+)"),
    ],
)
