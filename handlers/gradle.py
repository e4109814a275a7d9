"""Gradle, with its reports of tests."""

from boundrun.handlers._jvm import HEADLINE, LIBRARY
from boundrun.summary.rules import Block, Handler, any_of

_TASK = r"(?:> Task )?:[\w:-]+"

HANDLER = Handler(
    "gradle",
    "test",
    signature=r"BUILD (?:SUCCESSFUL|FAILED) in \d|> Task :|FAILURE: Build (?:failed|completed) with|:\w+ UP-TO-DATE$",
    totals=r"BUILD (?:SUCCESSFUL|FAILED)(?: in \d|$)|\d+ tests? completed, \d|\d+ actionable tasks?: ",
    keep=_TASK + r" FAILED$",
    noise=any_of(
        _TASK + r"(?: (?:UP-TO-DATE|NO-SOURCE|SKIPPED|FROM-CACHE))?$",
        r"(?=.* > ).* (?:PASSED|SKIPPED|STARTED)$",
        r"FAILURE: Build failed with|\* Get more help at|Download(?:ing)? https?://",
        r"Starting a Gradle Daemon|> Configure project|Deprecated Gradle features were|You can use '--warning-mode",
        r"(?:See|For more on this, please refer to) https://docs\.gradle\.org|\* What went wrong:$",
    ),
    library=LIBRARY,
    blocks=[
        Block(r"(?=.* > )(?P<name>[^\s>].*) FAILED$", headline=HEADLINE),
        Block(r"(?=.* > )\S.* STANDARD_OUT$", severity="noise"),
        Block(
            r"\* What went wrong:$",
            then=r"(?P<message>.+)",
            end=r"\* |={20}",
            headline=r" *> |Execution failed|Could not|A problem",
            detail=r".",
        ),
        Block(r"\* Where:$", then=r"(?P<message>.+)", detail=r"."),
        Block(r"\* Try:$", severity="noise", body=r"> |Run "),
        Block(r"\* Exception is:$", severity="warning", end=r"\* |={20}", headline=HEADLINE),
    ],
)
