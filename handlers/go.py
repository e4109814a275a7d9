"""go build and go vet, and the go command's messages about modules."""

from boundrun.handlers._go import PLACE
from boundrun.summary.rules import Block, Handler, any_of

_DIAGNOSTIC = r"(?:vet: )?" + PLACE + r"(?::\d+)?: "
_FETCHING = r"go: (?:downloading|finding|extracting|found) "

HANDLER = Handler(
    "go",
    "build",
    signature=any_of(r"(?:vet: )?(?:[A-Z]:)?[^\s:]+\.go:\d+:\d+: ", _FETCHING, r"WORK=\S*go-build"),
    keep=r"go: (?:added|upgraded|downgraded|removed) |mv \$WORK/\S+ \S+$",
    noise=any_of(
        _FETCHING,
        r"# \[?[\w-]+\.[\w.-]+/\S+(?: \[\S+\])?$|# command-line-arguments$",
        r"packagefile \S+=|modinfo \"|(?:mkdir -p|rm -rf?) \$WORK",
    ),
    blocks=[
        Block(_DIAGNOSTIC + r"too many errors$", severity="noise"),
        Block(_DIAGNOSTIC + r"(?P<message>.+)", body=r"\t", detail=r"\t"),
        Block(
            r"go: (?P<message>\S+ (?:requires|imports)$|(?>\S+?@)\S+: .+"
            r"|updates to go\.mod needed.*|errors parsing .+)",
            detail=r"\t",
        ),
    ],
)
