"""find and fd."""

from boundrun.summary.rules import Handler

HANDLER = Handler(
    "find",
    "content",
    # A bare path could be anyone's line, so only its errors give it away.
    signature=r"find: [‘'`]",
    command=r"(?:find|fd|fdfind)(?: |$)",
    keep=r"find: |\[fd error\]",
)
