"""The JVM's stack traces with their chains of causes, and its fatal errors."""

from boundrun.handlers._jvm import HEADLINE, LIBRARY, THROWN, TRACE
from boundrun.summary.rules import Block, Handler, any_of

_UNCAUGHT = r'Exception in thread "[^"]*" (?P<message>.+)'
_FATAL = r"# (?:A fatal error has been detected by|There is insufficient memory for) the Java Runtime"

HANDLER = Handler(
    "jvm_crash",
    "crash",
    signature=any_of(_UNCAUGHT, _FATAL, r"\s+at [\w.$/<>@-]+ ?\(\w+\.(?:java|kt|scala):\d+\)"),
    library=LIBRARY,
    blocks=[
        Block(_UNCAUGHT, body=any_of(TRACE, r"\s"), headline=HEADLINE),
        Block(
            _FATAL, body=r"#", headline=r"#  (?:SIG|EXCEPTION_|Internal Error)|# Native memory", detail=r"# [CVJj] |# /"
        ),
        # Programs also log exceptions that they survive. As mentions, these rank below the failures of tests.
        Block(THROWN, then=r"\s+at \S", body=TRACE, headline=HEADLINE, mention=True),
    ],
)
