"""Whether output is a tool's report, which may be summarised unasked, or content, which may not."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.runner.digest import Digest

TOOL_KINDS = ("test", "build", "lint", "install", "runner")


def asks_for_content(argv: list[str], settings: Settings) -> bool:
    """Known from the command alone, which spares every `cat` and `git diff` the analysis."""
    from boundrun.rules.catalogue import Catalogue

    catalogue = Catalogue(settings, argv)
    return any(handler.kind == "content" and catalogue.is_asked_for(handler) for handler in catalogue.candidates(""))


def is_a_tools_report(told: Digest) -> bool:
    """A build's warning in front of a program's own results does not make those a report."""
    reading = told.reading
    if reading is None or told.body.whole or not reading.is_recognised:
        return False
    tools = reading.tools
    speakers = {*tools.totals.values(), *(finding.handler for finding in tools.findings)}
    tests_ran = any(handler.kind == "test" for handler in tools.totals.values())
    return any(handler.kind in TOOL_KINDS for handler in speakers) and (tests_ran or reading.unknown_share < 1 / 2)
