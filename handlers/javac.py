"""The Java and Kotlin compilers, alone or under Gradle and Ant."""

from boundrun.summary.rules import Block, Handler, any_of

_JAVA = (
    r"(?::[\w:]+(?=/))?(?P<file>(?:[A-Z]:)?[^\s:]+\.java):(?P<line>\d+): (?P<severity>error|warning): "
    r"(?:\[(?P<rule>[\w-]+)\] )?(?P<message>.+)"
)
_KOTLIN = (
    r"(?P<severity>[ew]): (?:file://)?(?P<file>[^\s:]+\.kts?):(?: \()?(?P<line>\d+)(?::\d+|, \d+\):) (?P<message>.+)"
)

HANDLER = Handler(
    "javac",
    "build",
    signature=any_of(_JAVA, r"[ew]: \S+\.kts?:"),
    totals=r"\d+ (?:errors?|warnings?)$",
    noise=r"Note: (?:Recompile with|Some input files|Some messages have|\S+\.java uses)",
    blocks=[
        Block(
            _JAVA,
            body=r"\s|import |package |public |class |@|\}",
            detail=r" +(?:symbol|location|required|found|reason):",
            minor=r"\s+(?:where \w+ (?:is a|are)|\w+ extends \w+ declared in)",
        ),
        Block(_KOTLIN),
    ],
)
