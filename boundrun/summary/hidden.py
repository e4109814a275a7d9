"""The causes that a reader who has some lines already is still missing."""

from boundrun.summary.analysis import Analysis
from boundrun.summary.evidence import EVIDENCE
from boundrun.summary.page import Page
from boundrun.summary.plain import Body


def hidden_from(analysis: Analysis, seen: list[str], room: int) -> Body:
    texts, page, had = analysis.lines.texts, Page(analysis.lines, room), "\n".join(seen)

    def unseen(indexes: list[int]) -> list[int]:
        return [index for index in indexes if texts[index].strip() not in had]

    causes = [one.first for one in analysis.causes if one.severity == "error"]
    causes = [one for one in causes if analysis.exit != 0 or one.handler.kind in ("test", "lint", "build")][:100]
    for first in causes:
        analysis.evidence.identify(first)
        page.add(unseen(analysis.evidence.core(first)), "cause")
    for first in causes:
        ranks = analysis.evidence.ranks(first)
        page.add_each(unseen([index for index in ranks if ranks[index] == EVIDENCE]), "evidence", 400)
    if not causes and analysis.exit != 0:
        page.add_each(unseen(list(range(len(texts)))[:-6:-1]), "last lines", 400)
    return page.render()
