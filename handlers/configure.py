"""The configure scripts that Autoconf writes."""

from boundrun.summary.rules import Block, Handler

HANDLER = Handler(
    "configure",
    "build",
    signature=r"checking (?:for|whether) .*\.\.\. |configure: (?:error:|creating) ",
    totals=r"configure: creating \./config\.status",
    keep=r"See [`']config\.log' for more details",
    noise=r"checking (?!.*(?:error|ERROR|WARNING):).*\.\.\.(?: |$)|config\.status: (?:creating|executing|linking) |configure: error: in [`']",
    blocks=[
        Block(
            r"(?:checking .*\.\.\. )?configure: error: (?P<message>Package requirements .+)",
            body=r"(?:No package|Package|Requested) ",
            detail=r".",
        ),
        Block(
            r"(?:checking .*\.\.\. )?configure: error: (?!in [`'])(?P<message>.*)",
            opens=r"checking .*\.\.\. ",
            detail=r"checking ",
        ),
        Block(r"configure: WARNING: (?P<message>.+)", severity="warning"),
    ],
)
