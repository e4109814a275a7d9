"""Shortens a long line to its start, its end, and the stretches in between that matter."""

import re
from collections import Counter

from boundrun.base import credentials
from boundrun.base.text import CUT
from boundrun.summary import lexicon
from boundrun.summary.incidental import DIGITS

_FOLDED = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ23456789", b"abcdefghijklmnopqrstuvwxyz11111111")
_NOT_DENIED = rb"""(?!\w{0,8}["']?\s?[:=]\s?(?:0\b|null|false|none|\[\]|"")).{0,32}"""
_LEAST_WIDTH = 200  # below it there is room only for the two ends
_LEAD, _REACH = 60, 260  # around an alarm: its message and its place follow it
_STRETCHES = 3
_WORDINGS = 40  # with more, the line is program text, in which such words are ordinary
_CREDENTIALS, _CREDENTIAL_LEAD = 64, 30


def clipped(line: str, width: int) -> str:
    """About `width` characters of the line, plus its alarms and credentials, which are never cut or left out."""
    if len(line) <= width + 2 * len(CUT):
        return line
    start, end = width * 3 // 4, width // 4
    stretches = _alarming(line, start - _LEAD, len(line) - end) if width >= _LEAST_WIDTH else []
    if stretches:
        start, end = start // 2, end // 2
    kept = [(0, start), *stretches, (len(line) - end, len(line))]
    kept += [(max(0, at - _CREDENTIAL_LEAD), stop) for at, stop in credentials.spans(line)[:_CREDENTIALS]]
    pieces, done = [], 0
    for at, stop in sorted(kept):
        if at > done + len(CUT):
            pieces.append(CUT)
            done = at
        pieces.append(line[done:stop])
        done = max(done, stop)
    return "".join(pieces)


def _alarming(line: str, start: int, end: int) -> list[tuple[int, int]]:
    """Around the strongest alarms that stand in the rarest surroundings."""
    plain = line.encode("ascii", "replace").translate(_FOLDED)  # keeps every position
    seen: Counter[bytes] = Counter()
    for stem in (stem.encode() for stem in lexicon.STRONG_STEMS if stem.isascii()):
        if stem in plain:
            seen.update(re.compile(re.escape(stem) + _NOT_DENIED).findall(plain, start, end))
    wordings = {text.translate(None, DIGITS): text for text in reversed(seen)}
    if len(wordings) > _WORDINGS:
        return []
    places = [plain.find(text, start) for text in sorted(wordings.values(), key=seen.__getitem__)]
    levels = {at: lexicon.level(line[max(at - _LEAD, 0) : at + _LEAD]) for at in places}
    chosen = sorted((at for at in places if levels[at] >= lexicon.WEAK), key=lambda at: -levels[at])[:_STRETCHES]
    return [(max(0, at - _LEAD), at + (_REACH if levels[at] == lexicon.STRONG else _LEAD * 2)) for at in chosen]
