"""Sphinx's builds."""

from boundrun.summary.rules import Block, Handler, any_of

_ENDED = r"build (?:succeeded|finished with problems)[.,]"
_PLACE = r"(?:(?P<file>(?=\S)[^:]+)(?::docstring of \S+?)?(?::(?P<line>\d+))?:{1,2} )?"
_SOURCE = r"\.\. |\s"

HANDLER = Handler(
    "sphinx",
    "build",
    signature=any_of(r"Running Sphinx v\d", _ENDED),
    totals=_ENDED,
    keep=r"The \w+(?: \w+)? (?:is|are) in \S",
    noise=any_of(
        r"Running Sphinx v|building \[\w+\]: |updating environment: |Writing evaluated template result to ",
        r"(?:reading|writing|copying|highlighting) [a-z ]+\.\.\.(?:$| \[ *\d+%\] )",
        r"(?:load|mak|pickl|check|prepar|copy|generat|writ|dump)ing (?:(?=.*\.\.\.).*|.*:) done$",
        r"looking for now-outdated files|loading intersphinx inventory ",
    ),
    blocks=[
        # Each missing name is another thing to fix, so warnings are alike only if all their words are.
        Block(_PLACE + r"WARNING: (?P<message>(?P<rule>.+))", severity="warning", after="Running Sphinx", until=_ENDED),
        Block(_PLACE + r"(?:ERROR|CRITICAL): (?P<message>.+)", after="Running Sphinx", until=_ENDED, body=_SOURCE),
    ],
)
