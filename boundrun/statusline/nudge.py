"""When the agent is told about its context. The sentence is fixed, so no text of a transcript can enter it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SENTENCE = (
    "[boundrun] This context is nearly full, or a growing share of it is superseded, repeated or oversized output."
)
MOST_TIMES = 3
PAUSE_S = 300
LEAST_QUALITY = 60
QUALITY_FALL = 15
MOST_FILL = 80


def is_due(
    state: dict[str, Any], now: float, *, quality: int, fill: int | None, compactions: int, compacted_at: float
) -> bool:
    """`state` is empty at first, and is changed in place as if the sentence were said whenever it is due."""
    if state.get("compactions") != compactions:
        state.update(compactions=compactions, best=100)
    state["best"] = max(state["best"], quality)
    times = state.setdefault("times", [])
    if len(times) >= MOST_TIMES or now - max([compacted_at, *times]) < PAUSE_S:
        return False
    if quality < LEAST_QUALITY or state["best"] - quality >= QUALITY_FALL or (fill or 0) > MOST_FILL:
        times.append(now)
        state["best"] = quality
        return True
    return False
