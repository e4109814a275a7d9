"""Commands that print a file or a manual: whatever is in it, it is what was asked for."""

from boundrun.summary.rules import Handler

HANDLER = Handler(
    "file",
    "content",
    command=r"(?:cat|head|tail|sed|nl|bat|man) |\S+(?: [\w.-]+){0,3} (?:--help\b|--version$)|\S+ (?:-h|help(?: \S+)?)$",
)
