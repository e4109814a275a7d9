"""ansible-playbook, with results in JSON or YAML."""

from boundrun.summary.rules import Block, Handler, any_of

_TASK = r"(?:TASK|RUNNING HANDLER) \[.*\](?: \*+)?$"
_NEXT = any_of(_TASK, r"PLAY (?:\[|RECAP)|NO MORE HOSTS LEFT")
_IGNORING = r"\.\.\.ignoring$"
_EXPLANATION = r"\[ERROR\]: Task failed"
_RESULT = r"\s|[}\]]|(?:MSG|STDOUT|STDERR):$"

HANDLER = Handler(
    "ansible",
    "install",
    signature=r"(?:TASK|PLAY) \[.*\] \*{3}|PLAY RECAP \*",
    totals=r"\S+ +: ok=\d+ +changed=\d",
    noise=any_of(
        r"(?:ok|skipping): \[[^\]]+\](?: => \(item=.*\))?$|included: \S+ for |task path: ",
        r"FAILED - RETRYING: |\w+day \d+ \w+ \d{4} +[\d:]{8} ",
    ),
    blocks=[
        Block(_NEXT, severity="noise"),
        # Only its end tells that a failure was ignored. These rules take it away before the mentions below are tried.
        Block(_IGNORING, severity="noise", after=r"failed: \[", until=_NEXT + r"|fatal: ", opens=_TASK, end=_NEXT),
        Block(_IGNORING, severity="noise", opens=r"fatal: \["),
        # An explanation is noise if that end comes before the next task. If not, it opens the failure below.
        Block(_EXPLANATION, verdict=rf"{_IGNORING}|(?P<failed>{_NEXT})", end=r"fatal: \["),
        Block(
            r"(?:fatal|failed): \[[^\]]+\]:? (?P<message>.*)",
            opens=_EXPLANATION,
            under=_TASK,
            body=_RESULT,
            headline=r" +\"?(?:msg|stderr)\"?: (?!''|\"\")",
            location=r"Origin: (?P<file>\S+?):(?P<line>\d+)",
            minor=r" *\d+ | +\^ column | +\"?(?:changed|delta|start|end|std\w+_lines|ansible_\w+)\"?: ",
            mention=True,
        ),
        Block(r"(?:\[ERROR\]:|ERROR!) (?P<message>.+)", end=_NEXT + r"|(?:fatal|failed): \[", detail=r"."),
        Block(r"\[(?:DEPRECATION )?WARNING\]: (?P<message>.+)", severity="warning"),
        Block(
            r"changed: \[[^\]]+\]",
            severity="change",
            under=r"(?:TASK|RUNNING HANDLER) \[(?P<rule>.*)\]",
            body=_RESULT,
            mention=True,
        ),
        # What the debug module prints.
        Block(
            r"ok: \[[^\]]+\] =>(?: \(item=.*\) =>)?(?: \{)?$",
            severity="content",
            under=_TASK,
            body=_RESULT,
            mention=True,
        ),
    ],
)
