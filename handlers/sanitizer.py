"""The Address, Leak, Memory, Thread and UndefinedBehavior sanitizers."""

from boundrun.summary.rules import Block, Handler, any_of

_REPORT = r"(?:==\d+== ?)?(?:ERROR|WARNING): \w+Sanitizer: "
_UNDEFINED = r"(?P<file>[^\s:]+):(?P<line>\d+):\d+: runtime error: (?P<message>.+)"
_FRAME = r"\s+#\d+ "

HANDLER = Handler(
    "sanitizer",
    "crash",
    signature=any_of(_REPORT, _UNDEFINED),
    totals=r"SUMMARY: \w+Sanitizer: \d+ byte|ThreadSanitizer: reported \d",
    keep=_REPORT + r"detected memory leaks",
    noise=r"={65}$|={18}$|==\d+==ABORTING|\w+Sanitizer:DEADLYSIGNAL",
    library=_FRAME + r".*(?:libsanitizer/|compiler-rt/|lib[almt]san\.|__interceptor_|__libc_start| _start |<null>)",
    blocks=[
        Block(r"(?P<message>(?:Direct|Indirect) leak) of \d+ byte", body=_FRAME),
        Block(
            _REPORT + r"(?!detected memory leaks)(?P<message>.+?)(?: on (?:unknown )?(?:address|0x)| \(pid=|: \(|$)",
            last=r"SUMMARY: ",
            end=r"==\d+==ABORTING",
            headline=any_of(
                r"\s*(?:READ|WRITE|Read|Write|Previous \w+|Atomic \w+) of size",
                r"(?:freed|(?:previously )?allocated) by thread",
            ),
            detail=r"0x\w+ is located |SUMMARY: |  Location is |==\d+==(?:The signal|Hint)",
        ),
        Block(_UNDEFINED, body=any_of(_FRAME, r"SUMMARY: Undefined|0x\w+: note: ")),
        Block(r"Shadow bytes around ", severity="noise", body=r"  |=>0x|Shadow byte legend"),
    ],
)
