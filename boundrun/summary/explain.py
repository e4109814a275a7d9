"""Says, for each stretch of a log, whether the summary shows it and which rule decided."""

from itertools import groupby
from typing import Any

from boundrun.base.text import fit
from boundrun.summary.analysis import Analysis


def explain(analysis: Analysis, page: dict[int, str] | None) -> list[dict[str, Any]]:
    """`page` is None if the output was printed whole."""
    lines, stretches, done = analysis.lines, [], 0

    def fate(index: int) -> tuple[bool, str, int]:
        why = "printed whole" if page is None else page.get(index, "")
        meaning = _meaning(analysis, index)
        rule = f"{meaning} ({why})" if why and why != meaning else meaning
        return page is None or index in page, rule, lines.numbers[index] - index

    for (kept, rule, _), group in groupby(range(len(lines)), fate):
        indexes = list(group)
        first, last = lines.numbers[indexes[0]], lines.numbers[indexes[-1]]
        if first > done + 1:
            stretches.append({"range": [done + 1, first - 1], "kept": False, "rule": "sifted out", "text": ""})
        stretches.append({"range": [first, last], "kept": kept, "rule": rule, "text": fit(lines.texts[indexes[0]], 70)})
        done = last
    return stretches


def _meaning(analysis: Analysis, index: int) -> str:
    for field, marks in (("totals", analysis.totals), ("keep", analysis.kept)):
        if index in marks:
            return f"{marks[index].name}: {field}"
    if finding := analysis.claimed.get(index):
        number = list(finding.handler.blocks).index(finding.rule) + 1
        return f"{finding.handler.name}: blocks[{number}], {'mention' if finding.rule.mention else finding.severity}"
    return f"{analysis.noise[index].name}: noise" if index in analysis.noise else "generic rules"
