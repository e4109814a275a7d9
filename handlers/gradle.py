"""Gradle, with its reports of tests."""

from boundrun.handlers._jvm import HEADLINE, LIBRARY
from boundrun.summary.rules import Block, Handler, any_of

_TASK = r"(?:> Task )?:[\w:-]+"
_WRONG = r"\* What went wrong:$"
# Tests are known by their task, as other runners' are by their file.
_TEST_TASK = r"(?:> Task )?(?P<file>:[\w:-]*[tT]est)"

HANDLER = Handler(
    "gradle",
    "test",
    signature=r"BUILD (?:SUCCESSFUL|FAILED) in \d|> Task :|FAILURE: Build (?:failed|completed) with|:\w+ UP-TO-DATE$",
    totals=r"BUILD (?:SUCCESSFUL|FAILED)(?: in \d|$)|\d+ tests? completed, \d|\d+ actionable tasks?: ",
    tried=_TEST_TASK + r"(?: FAILED| UP-TO-DATE| FROM-CACHE)?$",
    roll=r"(?=.* > )(?P<name>[^\s>].*) (?:PASSED|SKIPPED)$",
    stopped=r"\$ .* --fail-fast",
    keep=_TASK + r" FAILED$",
    noise=any_of(
        _TASK + r"(?: (?:UP-TO-DATE|NO-SOURCE|SKIPPED|FROM-CACHE))?$",
        r"(?=.* > ).* (?:PASSED|SKIPPED|STARTED|STANDARD_OUT)$",
        r"FAILURE: Build failed with|\* Get more help at|Download(?:ing)? https?://",
        r"To honour the JVM settings|Daemon will be stopped|Consider enabling configuration cache",
        r"Starting a Gradle Daemon|> Configure project|Deprecated Gradle features were|You can use '--warning-mode",
        r"(?:See|For more on this, please refer to) https://docs\.gradle\.org|\* What went wrong:$",
    ),
    library=LIBRARY,
    blocks=[
        Block(r"(?=.* > )(?P<name>[^\s>].*) FAILED$", under=_TEST_TASK + r"(?: FAILED)?$", headline=HEADLINE),
        # Where tests failed, this only sums them up.
        Block(r"Execution failed for task ", then=r"> There were failing tests", severity="noise"),
        Block(
            r"(?!\* )(?P<message>.+)",
            after=_WRONG,
            until=rf"(?!{_WRONG}).",
            opens=_WRONG,
            end=r"\* |={20}",
            headline=r" *> |Execution failed|Could not|A problem",
            detail=r".",
        ),
        Block(r"\* Where:$", then=r"(?P<message>.+)", detail=r"."),
        Block(r"\* Try:$", severity="noise", body=r"> |Run "),
        Block(r"\* Exception is:$", severity="warning", end=r"\* |={20}", headline=HEADLINE),
    ],
)
