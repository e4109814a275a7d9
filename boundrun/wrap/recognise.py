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
    analysis = told.analysis
    if analysis is None or told.body.whole:
        return False
    speakers = {*analysis.totals.values(), *(finding.handler for finding in analysis.findings)}
    if not analysis.is_recognised or not any(handler.kind in TOOL_KINDS for handler in speakers):
        return False
    texts = analysis.lines.texts
    unknown = sum(len(texts[index]) for index in analysis.loose.indexes)
    tests_ran = any(handler.kind == "test" for handler in analysis.totals.values())
    return tests_ran or unknown * 2 < sum(map(len, texts))
