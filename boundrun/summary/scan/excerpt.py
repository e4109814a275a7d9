"""The lines that are worth analysing: all of a small log; of a large one its ends, and what the sieve keeps."""

from collections import deque
from collections.abc import Callable, Iterable

from boundrun.base.clean import cleaned, decoded
from boundrun.summary.scan.pieces import pieces

WHOLE_BYTES, WHOLE_LINES = 3 << 20, 40_000  # the most that are analysed in about a second
_END_PIECES, _END_LINES = 3, 3_000


class Excerpt:
    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.texts: list[str] = []
        self.total = self.size = 0  # the whole log's lines and bytes
        self.repeats: dict[int, int] = {}  # by line number: how many alarms like it were counted and not kept
        self.uncounted_credentials = 0


def excerpt_of(chunks: Iterable[bytes], redact: bool, wanted: Callable[[str], object] | None = None) -> Excerpt:
    """Lines for which `wanted` holds are kept wherever they stand."""
    excerpt, sieve = Excerpt(), None
    waiting: deque[bytes] = deque()
    lines = 0
    for piece in pieces(chunks, redact):
        waiting.append(piece)
        excerpt.size += len(piece)
        if sieve is None and (excerpt.size > WHOLE_BYTES or (lines := lines + piece.count(b"\n")) > WHOLE_LINES):
            from boundrun.summary.scan.sieve import Sieve

            sieve = Sieve(wanted)
        while sieve and len(waiting) > _END_PIECES:
            sieve.sift(waiting.popleft())
    end = b"".join(waiting)
    if sieve:
        start = len(end.rsplit(b"\n", _END_LINES + 1)[0]) + 1 if end.count(b"\n") > _END_LINES else 0
        sieve.sift(end[:start])
        end, excerpt.numbers, excerpt.texts = end[start:], sieve.numbers, sieve.texts
        excerpt.total, excerpt.repeats, excerpt.uncounted_credentials = sieve.total, sieve.repeats, sieve.uncounted
    last = decoded(cleaned(end)).split("\n")[:-1]
    excerpt.texts += last
    excerpt.numbers += range(excerpt.total + 1, excerpt.total + 1 + len(last))
    excerpt.total += len(last)
    return excerpt
