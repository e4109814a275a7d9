"""The configure scripts that Autoconf writes."""

from boundrun.summary.rules import Block, Handler, any_of

HANDLER = Handler(
    "configure",
    "build",
    signature=r"checking (?:for|whether) .*\.\.\. |configure: (?:error:|creating) ",
    totals=r"configure: creating \./config\.status",
    keep=r"See [`']config\.log' for more details|config\.status: creating Makefile$",
    noise=any_of(
        r"checking (?!.*(?:error|ERROR|WARNING):).*\.\.\.(?: |$)",
        r"config\.status: (?:creating (?!Makefile$)|executing|linking)|configure: error: in [`']",
    ),
    blocks=[
        Block(
            r"(?:checking .*\.\.\. )?configure: error: (?P<message>Package requirements .+)",
            body=r"(?:No package|Package|Requested) ",
            detail=r".",
        ),
        Block(
            r"(?:checking .*\.\.\. )?configure: error: (?!in [`'])(?P<message>.*)",
            under=r"checking .*\.\.\. ",
        ),
        Block(r"configure: WARNING: (?P<message>.+)", severity="warning"),
    ],
)
