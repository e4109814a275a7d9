"""A service's log: lines with a time and a level, also as logfmt."""

from boundrun.summary.rules import Block, Handler, any_of

_TIME = r"\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d[\d.,:+Z-]*\]?"
_BEFORE_LEVEL = any_of(_TIME + r" [ |\[-]{0,4}", r"(?:time|ts|t)=(?:\"[^\"]*\"|\S+) (?:level|lvl)=")

HANDLER = Handler(
    "service_log",
    "content",
    signature=rf"(?:{_BEFORE_LEVEL})(?:INFO|DEBUG|WARN(?:ING)?|info\b(?=\]| msg=))\b",
    command=r"journalctl\b|(?:docker|podman|kubectl) (?:compose )?logs ",
    # Errors are left to the generic rules: one that a service logs need not be why the command failed.
    blocks=[Block(rf"(?:{_BEFORE_LEVEL})(?:WARN(?:ING)?|warn(?:ing)?)\b(?P<message>.*)", severity="warning", end=".")],
)
