"""GNU make, and the reports of Automake's tests."""

from boundrun.summary.rules import Block, Handler, any_of

_MAKE = r"(?:\S*/)?(?:g|mingw32-)?make(?:\.exe)?(?:\[\d+\])?: "
_COMPILER = r"(?:ccache )?(?:\S*[/-])?(?:g?cc|[gc]\+\+|clang(?:\+\+)?)(?:-[\d.]+)? +-"

HANDLER = Handler(
    "make",
    "runner",
    signature=_MAKE + r"(?:\*\*\* |Entering dir|Nothing to be done)|(?>\S*?[Mm]akefile)\S*:\d+: \*\*\* ",
    command=r"g?make(?!\S)(?!.* (?:-[a-mo-zA-Z]*n[a-zA-Z]*|--dry-run|--just-print)(?!\S))",
    totals=r"# (?:TOTAL|PASS|FAIL|ERROR): +[1-9]",
    noise=any_of(
        _MAKE
        + r"(?:(?:Entering|Leaving) directory|Nothing to be done|\*\*\* Waiting for unfinished|Target \S+ not remade)",
        _COMPILER,
        r"libtool: (?:compile|link|install): |  (?:CC|CXX|CCLD|CXXLD|AR|LD|GEN) +\S+$",
        r"\S+:\d+: recipe for target |(?:PASS|SKIP|XFAIL): \S+$|# (?:SKIP|X?FAIL|XPASS|ERROR): +0$",
    ),
    failed=_MAKE + r"\*\*\* \[.+\] (?!.*\(ignored\)$)",
    blocks=[
        Block(_MAKE + r"\*\*\* (?!\[|Waiting|Deleting)(?P<message>.+)"),
        Block(r"(?P<file>[^\s:]+):(?P<line>\d+): \*\*\* (?P<message>.+)"),
        Block(r"(?:FAIL|XPASS): (?P<name>[\w./-]+)$", mention=True),
    ],
)
