"""Ant, with its junit and junitlauncher tasks."""

from boundrun.handlers._jvm import CLASS, HEADLINE, LIBRARY
from boundrun.summary.rules import Block, Handler, any_of

_COUNTS = r"Tests run: \d+, Failures: \d+, (?:Errors|Aborted): \d+"
_SUITE = r"Testsuite: " + CLASS
_FAILED = r"\s*(?:FAILED|Caused an ERROR)$"
_END = r"Testcase: |Test: |TEST \S+ FAILED|Tests? (?:\S+ )?FAILED|Running \S+$|Testsuite: |-{13} |[\w.-]+:$"
_PLACE = r"(?P<file>\S+\.xml):(?P<line>\d+): "
_ECHO = r"(?:Compile failed|The following error occurred|(?=.*\b[Tt]ests?\b).*\b(?i:fail))"

HANDLER = Handler(
    "ant",
    "test",
    signature=r"Buildfile: \S| {4}\[(?:junit|javac)\] ",
    # A task's name is set flush right in eleven columns, unless it is too long for them.
    prefix=r"(?:(?=.{10}\]) *\[[a-z][\w:-]*\]|\[junit[\w-]{5,20}\])(?: |$)",
    totals=any_of(_COUNTS, r"BUILD (?:SUCCESSFUL|FAILED)$"),
    keep=any_of(_PLACE + _ECHO, r"Building (?:jar|war|zip): "),
    stopped=r"\S+\.xml:\d+: (?:Compile failed|Test \S+ failed)",
    noise=any_of(
        r"Buildfile: |Total time: |Testsuite: |Running [\w$]+\.[\w.$]+$|Testcase: \S.* took [\d.,]+ \w+|-{13} ",
        r"Created dir: |Deleting(?: directory|:) |Copying \d+ |Compiling \d+ source|Tests FAILED$|[a-z][\w.-]*:$",
    ),
    library=LIBRARY,
    blocks=[
        Block(r"Testcase: (?P<name>\S[^(]*)\(" + CLASS + r"\):" + _FAILED, end=_END, headline=HEADLINE),
        Block(r"Testcase: (?P<name>\S.*) took [\d.,]+ sec$", then=_FAILED, under=_SUITE, end=_END, headline=HEADLINE),
        Block(
            r"Test: (?P<name>\S.*?) took \d+ \S+ FAILED(?:: (?P<message>.*))?$",
            under=r"Testcase: " + CLASS + "$",
            end=_END,
            headline=HEADLINE,
        ),
        # With no formatter on the console, this is all that is said of a class.
        Block(
            r"T(?:EST|est) (?P<name>[\w.$]+) FAILED(?: \((?P<message>\w+)\))?$",
            after=r"Running [\w.$]+$",
            until=r"Testsuite: |Testcase: ",
        ),
        Block(r"T(?:EST|est) [\w.$]+ FAILED$", severity="noise"),
        Block(
            _PLACE + rf"(?!{_ECHO})(?P<message>.+)", after=r"BUILD FAILED$", until=r"Total time: ", end=r"Total time"
        ),
    ],
)
