"""Cuts a log of any size into runs of whole lines, in flat memory."""

from collections.abc import Iterable, Iterator

from boundrun.base.clean import clean_lines, with_line_feeds
from boundrun.base.lead import lead_in
from boundrun.base.text import CUT
from boundrun.summary.clip import clipped

PIECE_BYTES = 1 << 18
LONGEST_LINE = 1 << 20
_WORD_BYTES = 2000  # a long line is cut between two words if it has a break this near, so that no credential is halved
_PART_CHARS, _ABRIDGED_CHARS = 800, 20_000  # of each part of a longer line, and of them all


def pieces(chunks: Iterable[bytes], redact: bool, before: bytes = b"") -> Iterator[bytes]:
    """Runs of whole lines, each ending in LF, cut at places that depend on the bytes and not on the chunks.

    They are masked here, since a line that is left out or cut later may be the one that tells a secret.
    """
    for piece in _whole_lines(chunks, redact):
        yield "\n".join(clean_lines(piece, redact, before)).encode() if redact else piece
        before = lead_in(before + piece) if redact else b""


def _whole_lines(chunks: Iterable[bytes], redact: bool) -> Iterator[bytes]:
    open_line, abridged = b"", ""
    for block in _even(with_line_feeds(chunks)):
        end = block.rfind(b"\n") + 1
        if end:
            piece = open_line + memoryview(block)[:end]
            if abridged:
                first, _, rest = piece.partition(b"\n")
                piece = _abridge(abridged, first, redact).encode() + b"\n" + rest
            yield piece
            open_line, abridged = block[end:], ""
        else:
            open_line += block
            if len(open_line) >= LONGEST_LINE:
                cut = max(open_line.rfind(mark, -_WORD_BYTES) for mark in b' ,"') + 1 or len(open_line)
                abridged, open_line = _abridge(abridged, open_line[:cut], redact), open_line[cut:]
    if open_line or abridged:
        yield (_abridge(abridged, open_line, redact).encode() if abridged else open_line) + b"\n"


def _abridge(so_far: str, more: bytes, redact: bool) -> str:
    """A line too long to hold, shortened as it streams by."""
    text = clean_lines(more, redact)[0][_WORD_BYTES if redact and so_far else 0 :]  # it may start inside a secret
    if b"\r" in more.rstrip(b"\r") or not so_far:
        return clipped(text, _PART_CHARS) or " "
    joined = so_far + CUT + clipped(text, _PART_CHARS)
    return joined if len(joined) < _ABRIDGED_CHARS else clipped(joined, _ABRIDGED_CHARS // 10)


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
