"""bun test, also with colour and with only its failures."""

from boundrun.handlers._javascript import COVERAGE, ERROR
from boundrun.summary.rules import Block, Handler, any_of

_BANNER = r"bun test v\d"
_RAN = r"Ran \d+ tests? across \d+ files?\."
_FILE = r"(?:::group::)?(?P<file>\S+\.[cm]?[jt]sx?):$"
_NAMED = r"(?P<name>.+?)(?: \[[\d.]+m?s\])?$"
_FAILED = r"(?:\(fail\)|✗) " + _NAMED
_OTHERS = r"(?:\((?:pass|skip|todo)\)|[✓»✎]) "
_WHY = r"  \^ "
_LIST = r"\d+ tests? (?:skipped|todo|failed):$"
_UNHANDLED = r"# Unhandled error between tests"
_HEADLINE = any_of(r"error: ", ERROR, _WHY)
_ABOVE = any_of(_FILE, r"(?:\(fail\)|✗) ", _OTHERS, _WHY, r"-{20,}$")

HANDLER = Handler(
    "bun_test",
    "test",
    signature=any_of(_BANNER, _RAN),
    totals=any_of(r" ?\d+ (?:pass|fail|skip|todo|errors?)$", _RAN),
    tried=_FILE,
    roll=_OTHERS + _NAMED,
    stopped=any_of(_UNHANDLED, r"Bailed out after "),
    noise=any_of(_BANNER, r"\.+$| ?\d+ (?:expect\(\) calls|filtered out)$|@@ -\d|- Expected  - \d|\+ Received  \+ \d"),
    blocks=[
        Block(_LIST, severity="noise", body=any_of(_FAILED, _OTHERS, _WHY)),
        # A test's prints and its error come first, and its name after them.
        Block(
            _FAILED,
            after=any_of(_BANNER, _FILE),
            until=any_of(_LIST, _RAN),
            opens=_ABOVE,
            under=_FILE,
            body=_WHY,
            headline=_HEADLINE,
            location=r" +at ",
        ),
        Block(_UNHANDLED, then=r"-+$", last=r"-{20,}$", under=_FILE, headline=_HEADLINE, location=r" +at "),
        Block(_FILE, severity="noise", after=_BANNER, until=_RAN, body=r"(?!)"),
        Block(_OTHERS, severity="noise", after=_FILE, until=any_of(_LIST, _RAN), body=r"(?!)"),
        *COVERAGE,
    ],
)
