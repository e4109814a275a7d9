"""Shortens a long line to its start, its end, and the stretches in between that matter."""

import re
from collections import Counter

from boundrun.base import credentials
from boundrun.base.text import CUT

_WORDS = (b"error", b"fail", b"fatal", b"exception", b"panic", b"denied")
_SOMETHING_WRONG = rb"""(?!\w{0,8}["']?\s?[:=]\s?(?:0\b|null|false|none|\[\]|"")).{0,32}"""
_FOLDED = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ23456789", b"abcdefghijklmnopqrstuvwxyz11111111")
_INCIDENTAL = b"01"
_MOST_STRETCHES = 3
_MOST_CREDENTIALS = 64


def clipped(line: str, width: int) -> str:
    """About `width` characters of the line, plus any credentials, which are never cut or left out."""
    if len(line) <= width + 2 * len(CUT):
        return line
    start, end = (width * 3 // 4, width // 4)
    stretches = _alarming(line, start, len(line) - end, width) if width >= 200 else []
    if stretches:
        start, end = width // 3, width // 10
    kept = [(0, start), *stretches, (len(line) - end, len(line))]
    kept += [(max(0, at - 30), stop) for at, stop in credentials.spans(line)[:_MOST_CREDENTIALS]]
    pieces, done = [], 0
    for at, stop in sorted(kept):
        if at > done + len(CUT):
            pieces.append(CUT)
            done = at
        pieces.append(line[done:stop])
        done = max(done, stop)
    return "".join(pieces)


def _alarming(line: str, start: int, end: int, width: int) -> list[tuple[int, int]]:
    """Around the alarm words that stand in the rarest surroundings."""
    plain = line.encode("ascii", "replace").translate(_FOLDED)  # keeps every position
    seen: Counter[bytes] = Counter()
    for word in _WORDS:
        if word in plain:
            seen.update(re.compile(word + _SOMETHING_WRONG).findall(plain, start, end))
    kinds = {text.translate(None, _INCIDENTAL)[:20]: text for text in reversed(seen)}
    if len(kinds) > 4 * _MOST_STRETCHES:  # program text, in which such words are ordinary
        return []
    places = [plain.find(text, start) for text in sorted(kinds.values(), key=seen.__getitem__)[:_MOST_STRETCHES]]
    reach = min(width // 3, 200)
    return [(max(0, at - reach), at + reach) for at in places]
