"""Which lines a passing run printed too. However alarming they look, they are not why this one failed."""

from __future__ import annotations

from collections import Counter

from boundrun.summary import alarms

KNOWN, ALTERED = 0.1, 0.6
_INCIDENTAL = b"0123456789abcdef \t"
_VARIES = 3


def familiar_lines(texts: list[str], passing: list[str]) -> dict[int, float]:
    """How much each line that is not new still counts."""
    exact = dict.fromkeys(passing)
    shapes = _shapes(list(exact))
    variants, example = Counter(shapes), dict(zip(shapes, exact, strict=True))
    familiar = {}
    for index, (text, shape) in enumerate(zip(texts, _shapes(texts), strict=True)):
        if text in exact:
            familiar[index] = KNOWN
        elif shape in variants and not _has_turned_bad(text, example[shape]):
            # A number that was the same all through the passing run may be the very thing that changed.
            familiar[index] = KNOWN if variants[shape] >= _VARIES else ALTERED
    return familiar


def _shapes(texts: list[str]) -> list[bytes]:
    return "\n".join(texts).encode().translate(None, _INCIDENTAL).split(b"\n") if texts else []


def _has_turned_bad(text: str, before: str) -> bool:
    """As `errors=3` has, from `errors=0`."""
    return (" 0" in before or "=0" in before or ":0" in before or before.startswith("0")) and (
        ("rr" in text or "ail" in text) and alarms.level(text) > alarms.level(before)
    )
