"""grep, ripgrep and git grep."""

from boundrun.summary.rules import Block, Handler, any_of

_FILE = r"(?=[^\s:./]*[./])(?P<rule>[^\s:]+)"
_CODE = r"(?:import|from|export|def|class|const|let|var|function|func|fn|pub|public|private|return|if|#include) "
_GENERATED = any_of(
    r"[^:]*(?:\.min\.\w+|\.map|\.lock|-lock\.\w+|\.snap|\.svg|\.bundle\.js|\.pb\.go|_pb2\.py)(?::|$)",
    r"(?:[^:]*/)?(?:node_modules|vendor|dist|build|target|generated|coverage|site-packages|\.git|\.next)/",
    r".{400}",
)
# A compiler's or a linter's line is no match.
_NO_DIAGNOSTIC = r"(?! \S|//|\d+:\d+: |\d+: (?:fatal|error|warning|note|[A-Z]\d))"

HANDLER = Handler(
    "grep",
    "content",
    signature=any_of(r"[\w./@-]+\.\w+:\d+:(?:\t+| {2,})?" + _CODE, r"(?:rg: )?regex parse error:"),
    command=r"(?:[ef]?grep|rg|ag|ack|git grep) ",
    keep=r"(?:grep|rg): |Binary file .* matches$",
    blocks=[
        Block(r"(?:rg: )?regex parse error:", body=r" |error: ", headline=r"error: "),
        Block(r"\d+:(?!\d\d:\d\d)", severity="content", under=_FILE + "$", body=r"\d+-|--$", secondary=_GENERATED),
        Block(r"[\w./@-]+\.\w+-\d+-|--$", severity="noise", end="."),
        Block(_FILE + ":" + _NO_DIAGNOSTIC, severity="content", end=".", secondary=_GENERATED),
    ],
)
