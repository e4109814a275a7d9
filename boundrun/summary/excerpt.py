"""Reduces a log of any size, in flat memory, to the lines that are worth analysing.

A small log is taken whole. Of a large one the start and the end are, and the middle is sifted.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from boundrun.base.clean import cleaned, decoded
from boundrun.base.credentials import redacted
from boundrun.base.text import CUT
from boundrun.summary.clip import clipped
from boundrun.summary.lines import Excerpt

PIECE_BYTES = 1 << 18
WHOLE_BYTES = 3 << 20
WHOLE_LINES = 40_000
LONGEST_LINE = 1 << 20
_END_PIECES = 3
_END_LINES = 3_000
_ABRIDGED_CHARS = 20_000


def excerpt_of(chunks: Iterable[bytes], redact: bool) -> Excerpt:
    excerpt, sieve = Excerpt(), None
    waiting: deque[bytes] = deque()
    size = lines = 0
    for piece in pieces(chunks):
        waiting.append(piece)
        size += len(piece)
        if sieve is None and (size > WHOLE_BYTES or (lines := lines + piece.count(b"\n")) > WHOLE_LINES):
            from boundrun.summary.sieve import Sieve

            sieve = Sieve(excerpt)
        while sieve and len(waiting) > _END_PIECES:
            sieve.sift(waiting.popleft())
    if sieve and (end := b"".join(waiting)).count(b"\n") > _END_LINES:
        start = len(end.rsplit(b"\n", _END_LINES + 1)[0]) + 1
        for piece in pieces([end[:start]]):
            sieve.sift(piece)
        waiting = deque([end[start:]])
    for piece in waiting:
        excerpt.add(decoded(cleaned(piece)).split("\n")[:-1])
    excerpt.size = size
    if redact and excerpt.texts:
        excerpt.texts = redacted("\n".join(excerpt.texts)).split("\n")
    return excerpt


def pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Runs of whole lines, each ending in LF, cut at places that depend on the bytes and not on the chunks."""
    open_line, abridged = b"", ""
    for block in _even(chunks):
        end = block.rfind(b"\n") + 1
        if end:
            piece = open_line + memoryview(block)[:end]
            if abridged:
                first, _, rest = piece.partition(b"\n")
                piece = _abridge(abridged, first).encode() + b"\n" + rest
            yield piece
            open_line, abridged = block[end:], ""
        else:
            open_line += block
            if len(open_line) >= LONGEST_LINE:
                # Between two words if possible, so that no credential is cut in two.
                cut = max(open_line.rfind(mark, -2000) for mark in b' ,"') + 1 or len(open_line)
                abridged, open_line = _abridge(abridged, open_line[:cut]), open_line[cut:]
    if open_line or abridged:
        yield (_abridge(abridged, open_line).encode() if abridged else open_line) + b"\n"


def _abridge(so_far: str, more: bytes) -> str:
    """A line too long to hold, shortened as it streams by."""
    text = decoded(cleaned(more))
    if b"\r" in more.rstrip(b"\r") or not so_far:
        return clipped(text, 800) or " "
    joined = so_far + CUT + clipped(text, 800)
    return joined if len(joined) < _ABRIDGED_CHARS else clipped(joined, 2000)


def _even(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for chunk in chunks:
        start = 0
        if held:
            start = PIECE_BYTES - len(held)
            held += chunk[:start]
            if len(held) < PIECE_BYTES:
                continue
            yield bytes(held)
        while len(chunk) - start >= PIECE_BYTES:
            yield chunk[start : start + PIECE_BYTES]
            start += PIECE_BYTES
        held = bytearray(chunk[start:])
    if held:
        yield bytes(held)
