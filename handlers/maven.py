"""Maven, with its compiler, Surefire and Failsafe plugins."""

from boundrun.handlers._jvm import CLASS, HEADLINE, LIBRARY, TRACE
from boundrun.summary.rules import Block, Handler, any_of

_LEVEL = r"(?:\[(?:INFO|WARNING|ERROR)\] )?"
_COUNTS = _LEVEL + r"Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d++"
_GOAL = r"\[ERROR\] Failed to execute goal "
_TESTS_FAILED = _GOAL + r".*: There are test failures\.$"
_TOOK = r"(?: --| ) Time elapsed: [\d.,]+ \w+ +<<< (?:FAILURE|ERROR)!$"
_LIST = _LEVEL + r"(?:Failed tests|Tests in error|Failures|Errors):"
_FLAKES = _LEVEL + r"(?:Flakes|Flaked tests):"
# Surefire 2.12 and older put the first entry on the list's own line.
_ENTRY = r"(?:\[ERROR\] +|Failed tests: +|  )"
_OF_A_CLASS = r"(?:[\w$]*+\.)*?[a-z\d_$]*+[A-Z][\w$]*+[.>]\w"
_FURTHER_LINES = rf"(?!{_ENTRY}(?:{_OF_A_CLASS}|\w[^\s(]*\([\w.]+\)(?::|$))|\[INFO\]|{_LIST}|{_FLAKES})"
_PLACED = r"(?P<file>\S+\.(?:java|kt|scala|groovy)): ?[\[(](?P<line>\d+)(?:, ?\d+)?[\])] (?P<message>.+)"
_ADVICE = (
    r"\[ERROR\](?:$| +(?:-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information about"
    r"|After correcting the|mvn <\w+> -rf|Please refer to |See (?:dump files|\S+ for the individual)))"
)

HANDLER = Handler(
    "maven",
    "test",
    signature=any_of(
        r"\[INFO\] (?:Scanning for projects|BUILD (?:SUCCESS|FAILURE))",
        _GOAL,
        _COUNTS + r"(?:$|, Flakes|.* (?:<<<|in) )",
    ),
    totals=any_of(_COUNTS + r"(?:, Flakes: \d+)?$", r"\[INFO\] BUILD (?:SUCCESS|FAILURE)"),
    keep=any_of(r"\[INFO\] (?:Building [jwe]ar: |.* FAILURE \[)", _TESTS_FAILED),
    stopped=r"\[ERROR\] .*The forked VM terminated|\[INFO\] Tests are skipped\.|\[INFO\] .*\. SKIPPED$",
    noise=any_of(
        _ADVICE,
        _COUNTS + r"(?:, Flakes: \d+)?, Time",
        _LEVEL + r"(?:Download(?:ing|ed)(?: from [\w.-]+)?: |Progress \(\d)",
        _LEVEL + r"(?:Running [\w$]+\.[\w.$]+$|Results ?:$| T E S T S)",
        r"\[INFO\](?:$| (?:-{3}|<<< |>>> |Scanning for|Building |Compiling \d|Copying \d|Changes detected"
        r"|Nothing to compile|skip non existing|Using |No (?:sources|tests) to|Total time|Finished at|Final Memory"
        r"|Installing |Deleting |Reactor |Recompiling |Surefire report"
        r"| +from \S*pom\.xml|.* (?:SUCCESS \[|SKIPPED$)|\S+\.java: (?:Some|Recompile)))",
        _LIST + "$",
        r"\[ERROR\] COMPILATION ERROR :$|\[WARNING\] .*build is platform dependent!$",
    ),
    library=LIBRARY,
    blocks=[
        Block(
            # `method(Class)`, `Class.method`, or only one of the two.
            r"(?=.*<<< )(?:\[ERROR\] )?(?!Tests run: )(?:(?=[^\s(]*\([a-z]\w*\.)(?=[^(]*\(" + CLASS + r"\))"
            r"|(?:[a-z_]\w*\.)++(?P<parent2>[\w$]+)\.)?(?P<name>\S.*?)(?:\([\w.$]+\))?" + _TOOK,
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
            rf"(?!{_TESTS_FAILED}){_GOAL}(?P<message>.+)",
            body=r"\[ERROR\]",
            minor=_ADVICE,
            detail=r"\[ERROR\] (?:Error|Crashed|Process)",
        ),
        Block(
            r"\[ERROR\] (?:\S+Exception:? )?(?P<message>The forked VM terminated.*)",
            after=_TESTS_FAILED,
            until=r"\[ERROR\] .*The forked VM terminated|\[INFO\] ",
            body=r"\[ERROR\]",
            detail=r"\[ERROR\] (?:Crashed tests:|Process Exit Code)",
            minor=any_of(_ADVICE, r"\[ERROR\] (?:\s|Command was )"),
        ),
        Block(
            r"org\.apache\.maven\.lifecycle\.LifecycleExecutionException",
            severity="warning",
            body=TRACE,
            headline=HEADLINE,
        ),
        # The closing lists are all that there is when reports go to files.
        *(
            Block(
                _ENTRY + test + r"(?::? (?P<message>.+))?:?$",
                after=_LIST + r"|Results ?:$",
                until=any_of(_COUNTS, _FLAKES),
                body=_FURTHER_LINES,
                mention=True,
            )
            for test in (
                r"(?P<name>\w[^\s(]*)\((?=[a-z]\w*\.)" + CLASS + r"\)",
                # An inherited method is `Class>Base.method`, and a helper's frames follow after `->`.
                CLASS + r"(?:>[\w$]+)?\.(?P<name>[\w$]+)(?:[:(\[-]\S*+)?",
            )
        ),
        Block(_FLAKES, severity="warning", end=_LIST, detail=r"."),
    ],
)
