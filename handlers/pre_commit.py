"""pre-commit, and prek, which prints the same."""

from boundrun.summary.rules import Block, Handler, any_of

_FINE = r".*\.{3}(?:Passed|(?:\([^()]{1,30}\))?Skipped)$"
_FAILED = r"(?P<rule>.*[^.])\.{3,}Failed$"

HANDLER = Handler(
    "pre_commit",
    "runner",
    signature=any_of(_FINE, _FAILED),
    keep=r"(?:- f|F)iles were modified by this hook",
    noise=any_of(
        _FINE,
        r"- (?:duration|exit code): ",
        r"\[INFO\] (?:(?:Initializing|Installing) environment|Once installed this|This may take a few)",
    ),
    blocks=[
        # What the hook printed is left to its own handler, or to the generic rules. Each hook is a cause of its own.
        Block(_FAILED, body=r"- (?:hook id|duration|exit code|files were)|hookid: ", headline=r"- hook id: |hookid: "),
        Block(r"(?P<message>Fixing) (?P<file>\S+)$", severity="change"),
    ],
)
