"""The JVM's stack traces with their chains of causes, and its fatal errors."""

from boundrun.handlers._jvm import HEADLINE, LIBRARY, THROWN, TRACE
from boundrun.summary.rules import Block, Handler, any_of

_UNCAUGHT = r'Exception in thread "[^"]*" (?P<message>.+)'
_FATAL = r"# (?:A fatal error has been detected by|There is insufficient memory for) the Java Runtime"
_DUMP = r"Full thread dump "
_THREAD = r'"[^"]*" (?:#\d+ |daemon |prio=|os_prio=)'
_DAEMON = r'"[^"]*" (?:#\d+ (?:\[\d+\] )?)?daemon '
_OWN_FRAME = rf"(?!{LIBRARY})\tat (?P<message>[^(]+)\("
_IN_THREAD = r"\t|   \S"

HANDLER = Handler(
    "jvm_crash",
    "crash",
    signature=any_of(_UNCAUGHT, _FATAL, _DUMP, r"\s+at [\w.$/<>@-]+ ?\(\w+\.(?:java|kt|scala):\d+\)"),
    library=LIBRARY,
    blocks=[
        Block(_UNCAUGHT, body=any_of(TRACE, r"\s"), headline=HEADLINE),
        Block(
            _FATAL, body=r"#", headline=r"#  (?:SIG|EXCEPTION_|Internal Error)|# Native memory", detail=r"# [CVJj] |# /"
        ),
        # Programs also log exceptions that they survive. As mentions, these rank below the failures of tests.
        Block(THROWN, then=r"\s+at \S", body=TRACE, headline=HEADLINE, mention=True),
        # Of a thread dump, the threads count that are in the project's code. Daemons mostly wait for work.
        *(
            Block(
                _OWN_FRAME,
                severity=severity,
                after=thread,
                until=any_of(_OWN_FRAME, "$"),
                opens=_THREAD,
                under=_THREAD,
                body=_IN_THREAD,
                detail=r"\t- waiting to lock ",
                minor=r"\t- |   \S",
            )
            for thread, severity in ((_DAEMON, "warning"), (_THREAD, "error"))
        ),
        Block(r"(?P<message>Found one Java-level deadlock):", body=r'[=" ]', detail=r'[" ]'),
        Block(_THREAD, severity="noise", body=_IN_THREAD, mention=True),
        Block(r"[\d-]{10} [\d:]{8}$", then=_DUMP, severity="noise", body=r"Threads class SMR|_java_thread|0x|\}$"),
        Block(r"Java stack information for the threads", severity="noise", body=r'[="\t]', last=r"Found \d+ deadlock"),
        Block(r"JNI global ref|Heap$", severity="noise", after=_DUMP, body=r" +(?:\S.*(?:\dK|\dM)|region)"),
    ],
)
