"""Ninja."""

from boundrun.summary.rules import Block, Handler, any_of

_PROGRESS = r"\[\d+/\d+\] (?:Building|Compiling|Linking|Generating|Automatic|CXX|CC|AR|LINK|SOLINK|STAMP|ACTION) "

HANDLER = Handler(
    "ninja",
    "runner",
    signature=any_of(
        r"ninja: (?:Entering dir|build stopped|no work to do|error: )",
        r"\[\d+/\d+\] (?:Building|Compiling) C(?:XX|\+\+)? object",
    ),
    totals=r"ninja: build stopped|\[(\d+)/\1\] Linking ",
    noise=any_of(
        _PROGRESS,
        r"ninja: (?:Entering directory|no work to do)",
        r"(?:: && )?(?:\S*ccache )?(?:\S*[/-])?(?:g?cc|[gc]\+\+|clang(?:\+\+)?)(?:-[\d.]+)? .* -o \S",
    ),
    keep=r"FAILED: (?:\[code=\d+\] )?[\w./+@-]+(?: [\w./+@-]+)?$",
    failed=r"ninja: build stopped",
    blocks=[Block(r"ninja: (?:error|fatal): (?P<message>.+)")],
)
