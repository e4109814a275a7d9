"""Maven, with its compiler, Surefire and Failsafe plugins."""

from boundrun.handlers._jvm import HEADLINE, LIBRARY, TRACE
from boundrun.summary.rules import Block, Handler, any_of

_LEVEL = r"(?:\[(?:INFO|WARNING|ERROR)\] )?"
_COUNTS = _LEVEL + r"Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+"
_GOAL = r"\[ERROR\] Failed to execute goal "
_PLACED = r"(?P<file>\S+\.(?:java|kt|scala|groovy)): ?[\[(](?P<line>\d+)(?:, ?\d+)?[\])] (?P<message>.+)"
_ADVICE = (
    r"\[ERROR\](?:$| +(?:-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information about"
    r"|After correcting the|mvn <\w+> -rf|Please refer to |See (?:dump files|\S+ for the individual)))"
)

HANDLER = Handler(
    "maven",
    "test",
    signature=any_of(r"\[INFO\] (?:Scanning for projects|BUILD (?:SUCCESS|FAILURE))", _GOAL, _COUNTS),
    totals=any_of(_COUNTS + r"(?:, Flakes: \d+)?$", r"\[INFO\] BUILD (?:SUCCESS|FAILURE)"),
    keep=r"\[INFO\] (?:Building [jwe]ar: |.* FAILURE \[)",
    noise=any_of(
        _ADVICE,
        _COUNTS + r"(?:, Flakes: \d+)?, Time",
        _LEVEL + r"(?:Download(?:ing|ed)(?: from [\w.-]+)?: |Progress \(\d)",
        _LEVEL + r"(?:Running [\w$]+\.[\w.$]+$|Results ?:$| T E S T S)",
        r"\[INFO\](?:$| (?:-{3}|<<< |>>> |Scanning for|Building |Compiling \d|Copying \d|Changes detected"
        r"|Nothing to compile|skip non existing|Using |No (?:sources|tests) to|Total time|Finished at|Final Memory"
        r"|Installing |Deleting |Reactor |Recompiling |Surefire report"
        r"| +from \S*pom\.xml|.* (?:SUCCESS \[|SKIPPED$)|\S+\.java: (?:Some|Recompile)))",
        r"\[ERROR\] (?:Failures:|Errors:|COMPILATION ERROR :)$|\[WARNING\] .*build is platform dependent!$",
    ),
    library=LIBRARY,
    blocks=[
        Block(
            # JUnit 4's `method(Class)` gets its class from the closing list.
            r"(?=.*<<< )(?:\[ERROR\] )?(?!Tests run: )(?P<name>\S.*?)(?:\([\w.]+\))?"
            r"(?: --| ) Time elapsed: [\d.,]+ \w+ +<<< (?:FAILURE|ERROR)!$",
            end=r"\[(?:INFO|ERROR|WARNING)\]|Running |Results ?:|Tests run: |\d[\d:-]{7}",
            headline=HEADLINE,
        ),
        # The compiler's errors come a second time below the goal that failed.
        Block(
            r"\[ERROR\] " + _PLACED,
            severity="noise",
            after=_GOAL + r"\S*maven-compiler-plugin",
            until=r"\[INFO\] ",
            body=r"\[ERROR\] (?:  |symbol|location)",
        ),
        Block(r"\[(?P<severity>ERROR|WARNING)\] " + _PLACED, body=r"\s|\[ERROR\]   ", detail=r"."),
        Block(
            r"\[(?P<severity>ERROR|WARN|WARNING)\] (?P<file>\S+\.java):(?P<line>\d+)(?::\d+)?: (?P<message>.+?)"
            r"(?: \[(?P<rule>\w+)\])?$"
        ),
        Block(
            _GOAL + r"(?P<message>.+)", body=r"\[ERROR\]", minor=_ADVICE, detail=r"\[ERROR\] (?:Error|Crashed|Process)"
        ),
        Block(
            r"org\.apache\.maven\.lifecycle\.LifecycleExecutionException",
            severity="warning",
            body=TRACE,
            headline=HEADLINE,
        ),
        Block(r"\[ERROR\]   (?P<name>[A-Z][\w$]*\.[\w$]+)(?:[:>(\[-]\S*)? (?P<message>.+)", mention=True),
    ],
)
