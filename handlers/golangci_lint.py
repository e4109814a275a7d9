"""golangci-lint, and staticcheck, which prints the same."""

from boundrun.handlers._go import PLACE
from boundrun.summary.rules import Block, Handler, any_of

_ISSUE = PLACE + r"(?::\d+)?: (?P<message>.+) \((?P<rule>[a-z][a-z0-9_]{2,}|[A-Z]{1,2}\d{4})\)$"
_USUAL = "errcheck|govet|unused|staticcheck|ineffassign|typecheck|gosimple|revive|golint|deadcode|lll|misspell|dupl"
_SOURCE = r"\s|(?:func|type|var|const|import|package) |//|\}|\^"

HANDLER = Handler(
    "golangci_lint",
    "lint",
    signature=any_of(
        rf"[^\s:]+\.go:\d+:.* \((?:{_USUAL}|go[a-z]{{2,}}|[a-z]+(?:check|lint)|[A-Z]{{1,2}}\d{{4}})\)$",
        r"\d+ issues:$|0 issues\.$|level=info msg=\"\[(?:config_reader|lintersdb)\]",
    ),
    totals=r"\d+ issues[:.]$",
    keep=r"\* [a-z][a-z0-9_]+: \d+$",
    noise=(
        r"level=info msg=\"(?:\[(?:config_reader|lintersdb|loader|runner|linters)"
        r"|golangci|File cache|Memory:|Execution took)"
    ),
    blocks=[
        Block(PLACE + r": : # ", severity="noise"),
        Block(_ISSUE, body=_SOURCE),
    ],
)
