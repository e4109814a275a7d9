"""ls."""

from boundrun.summary.rules import Handler

HANDLER = Handler(
    "ls",
    "content",
    signature=r"[-dl](?:[-r][-w][-xsStT]){3}[.+@]? +\d+ \S|ls: cannot (?:access|open) ",
    command=r"(?:ls|eza|exa)(?: |$)",
    keep=r"ls: ",
    # A file's name is no alarm, whatever words are in it.
    noise=r"-(?:[-r][-w][-xsStT]){3}[.+@]? +\d+ \S",
)
