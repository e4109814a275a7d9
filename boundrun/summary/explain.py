"""Says, for each stretch of a log, what it is, the chance that the reader needs it, and whether it is shown."""

from itertools import groupby
from typing import Any

from boundrun.base.text import fit
from boundrun.summary.find.reading import Reading
from boundrun.summary.rank.pieces import Ranking

_SAMPLE_BYTES = 70


def explain(reading: Reading, ranking: Ranking, chosen: frozenset[int] | None) -> list[dict[str, Any]]:
    """`chosen` is None if the output was printed whole."""
    lines, stretches, done = reading.lines, list[dict[str, Any]](), 0
    best: dict[int, tuple[float, str]] = {}
    for piece in (piece for piece in ranking.pieces if not piece.name):
        best |= {index: max(best.get(index, (0, "")), (piece.chance, piece.role)) for index in piece.indexes}

    def fate(index: int) -> tuple[bool, str, str, float, int]:
        chance, role = best.get(index, (0, ""))
        is_kept = chosen is None or index in chosen
        return is_kept, _meaning(reading, index), role, float(f"{chance:.1g}"), lines.numbers[index] - index

    for (kept, rule, role, weight, _), group in groupby(range(len(lines)), fate):
        indexes = list(group)
        first, last = lines.numbers[indexes[0]], lines.numbers[indexes[-1]]
        if first > done + 1:
            passed_over = {"kept": False, "rule": "passed over in a large log", "role": "", "weight": 0, "text": ""}
            stretches.append({"range": [done + 1, first - 1], **passed_over})
        text = fit(lines.texts[indexes[0]], _SAMPLE_BYTES)
        stretches.append(
            {"range": [first, last], "kept": kept, "rule": rule, "role": role, "weight": weight, "text": text}
        )
        done = last
    return stretches


def _meaning(reading: Reading, index: int) -> str:
    tools = reading.tools
    for field, marks in (("totals", tools.totals), ("keep", tools.kept)):
        if index in marks:
            return f"{marks[index].name}: {field}"
    if finding := tools.claimed.get(index):
        number = list(finding.handler.blocks).index(finding.rule) + 1
        return f"{finding.handler.name}: blocks[{number}], {'mention' if finding.rule.mention else finding.severity}"
    return f"{tools.noise[index].name}: noise" if index in tools.noise else "generic rules"
