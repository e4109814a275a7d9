"""What JavaScript's tools have in common: the way errors are printed, and Istanbul's coverage reports."""

from boundrun.summary.rules import Block

ERROR = r"(?:Uncaught )?[\w.$]*(?:Error|Exception|Rejection)\b(?: \[\w+\])?(?::|$)"
CAUSE = r"\s*(?:\[cause\]|Caused [Bb]y): "
# What Node prints of an error object beside its message and stack.
PROPERTY = r"\s*(?:generatedMessage|operator|diff|errno|syscall|requireStack|errors|warnings|code: 'ERR_\w+')[:,]"
# The stack of the event loop or of an anonymous caller.
NOWHERE = (
    r"\s*(?:at )?(?:async Promise\.all|<Jasmine>|new Promise \("
    r"|\w+(?:\.\w+)? \((?:native|(?:module|timers|events|node)\.js:))"
)

COVERAGE = [
    Block(
        r"-+\|-+\|", then=r"File +\| +% (?:Stmts|Funcs)", severity="content", body=r".*\|", minor=r"-+\|", secondary="."
    ),
    Block(
        r"=+ Coverage summary =",
        severity="content",
        body=r"(?:Statements|Branches|Functions|Lines) +:|=+$",
        secondary=".",
    ),
]
BELOW_THRESHOLD = r"ERROR: Coverage for "
