"""Shortens a long line to its start, its end, and the stretches in between that matter."""

import re

from boundrun.summary import credentials
from boundrun.summary.text import CUT

_WORDS = ("error", "fail", "fatal", "exception", "panic", "denied")
_NOTHING_WRONG = re.compile(r"""\w*["']?\s?[:=]\s?(?:0\b|null|false|none|\[\]|"")""")
_MOST_STRETCHES = 3
_MOST_LOOKS = 200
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
    lowered = line.encode("ascii", "replace").lower().decode()  # keeps every position
    seen: dict[str, list[int]] = {}
    for word in _WORDS:
        at = start
        for _ in range(_MOST_LOOKS):
            at = lowered.find(word, at + 1, end)
            if at < 0:
                break
            if not _NOTHING_WRONG.match(lowered, at):
                seen.setdefault(re.sub(r"[\d\W]", "", lowered[max(0, at - 8) : at + 24]), []).append(at)
    rarest = sorted(seen.values(), key=lambda places: (len(places), places[0]))[:_MOST_STRETCHES]
    if len(seen) > 4 * _MOST_STRETCHES:  # program text, in which such words are ordinary
        return []
    reach = min(width // 3, 200)
    return [(max(0, places[0] - reach), places[0] + reach) for places in rarest]
