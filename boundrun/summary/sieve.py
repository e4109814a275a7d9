"""Sifts the middle of a large log for alarms, credentials and lines of a rare shape.

Python looks at a line only after a search over the whole piece has pointed to it, and at one line of each shape.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, count, islice
from operator import not_

from boundrun.summary import alarms, credentials
from boundrun.summary.clean import cleaned, decoded
from boundrun.summary.clip import clipped
from boundrun.summary.excerpt import Excerpt

FULL_SCAN_BYTES = 32 << 20
_START_LINES = 500
_BEFORE, _AFTER = 3, 25
_WITH_CONTEXT = 2  # alarms of one shape that are kept with the lines around them
_NAMED = 64  # and that are kept at all; the rest are counted
_LOOKS_PER_PIECE = 8000
_MOST_SHAPES = 100_000
_MOST_CREDENTIALS = 2000
# Lines kept, after which only ever surer finds are added.
_ROOM_FOR_ODD, _ROOM_FOR_CONTEXT, _ROOM_FOR_WEAK, _ROOM = 1_500, 2_500, 3_000, 9_000

_DIGITS = b"0123456789"
_HEX = b"abcdefABCDEF"
_LETTERS = bytes([*range(65, 91), *range(97, 123), *range(128, 256)])
_STEMS = (
    *(b"err", b"fail", b"fatal", b"panic", b"exception", b"traceback", b"not ok", b"segmentation", b"fehl", b"fal"),
    *(b"denied", b"abort", b"critical", b"undefined", b"not found", b"no such", b"killed", b"timed out"),
)
_WIDE_STEMS = tuple(
    spelling.encode()
    for stem in alarms.STEMS
    if not stem.isascii()
    for spelling in {stem, stem.upper(), stem.capitalize()}
)
_THIN_STEMS = (b"rror", b"ERROR", b"FAIL", b"FATAL", b"atal:", b"anic", b"xception")


class Sieve:
    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self._sifted = 0
        self._shapes: set[int] = set()
        self._alarms: dict[int, tuple[int, int]] = {}  # by shape: how many were kept, and the last one's number
        self._calm: set[int] = set()
        self._searched: set[int] = set()
        self._alarming_shapes: set[bytes] = set()
        self._literals: set[str] = set()  # of the kinds of credential that have turned up
        self._credentials: set[str] = set()
        self._carried = 0  # lines of context that are still owed from the last piece

    def sift(self, piece: bytes, lines: int) -> None:
        excerpt = self._excerpt
        wanted = set(range(_START_LINES if excerpt.total == 0 else self._carried))
        self._sifted += len(piece)
        if self._sifted <= FULL_SCAN_BYTES:
            self._scan(piece, wanted)
        else:
            excerpt.thin_from, excerpt.thin_to = excerpt.thin_from or excerpt.total + 1, excerpt.total + lines
            wanted |= self._thin(piece) | self._with_credentials(piece, credentials.MAIN_KINDS)
        self._carried = min(_AFTER, max(wanted, default=0) + 1 - lines)
        if kept := sorted(index for index in wanted if 0 <= index < lines):
            raw = piece.split(b"\n", kept[-1] + 1)
            texts = decoded(cleaned(b"\n".join([raw[index] for index in kept]))).split("\n")
            excerpt.texts += [clipped(text, 1000) for text in texts]
            excerpt.numbers += [excerpt.total + 1 + index for index in kept]
        excerpt.total += lines

    def _scan(self, piece: bytes, wanted: set[int]) -> None:
        """A shape that has been searched once is not searched again: only its digits can differ."""
        shapes = piece.translate(None, _DIGITS).split(b"\n")
        counts = Counter(shapes)
        if len(self._searched) > _MOST_SHAPES:
            self._searched.clear()
        fresh = list(compress(counts, map(not_, map(self._searched.__contains__, map(hash, counts)))))
        self._searched.update(map(hash, fresh))
        text, wide = b"\n".join(fresh), b"\n".join(compress(fresh, map(not_, map(bytes.isascii, fresh))))
        self._literals.update(credentials.literals_in(text))
        wanted |= self._with_credentials(piece, self._literals) | self._odd(shapes, counts)
        found = {*_lines_with(_STEMS, text.lower(), text), *_lines_with(_WIDE_STEMS, wide, wide)}
        self._add_alarms(wanted, found | (counts.keys() & self._alarming_shapes), shapes, counts, piece)

    def _add_alarms(
        self, wanted: set[int], found: set[bytes], shapes: list[bytes], counts: Counter[bytes], piece: bytes
    ) -> None:
        keys = {shape: key for shape in found if (key := hash(shape.translate(None, _HEX))) not in self._calm}
        excerpt = self._excerpt
        if unfinished := [shape for shape, key in keys.items() if self._alarms.get(key, (0, 0))[0] < _NAMED]:
            raw, first = piece.split(b"\n"), dict(zip(reversed(shapes), reversed(range(len(shapes))), strict=True))
            for shape in sorted(unfinished, key=first.__getitem__):
                key, index = keys[shape], first[shape] - 1
                kept = self._alarms.get(key, (0, 0))[0]
                if kept or (key not in self._calm and self._is_worth_keeping(raw[index + 1], key)):
                    # When room runs short, a new kind of alarm needs it more than another of a known kind.
                    most = _NAMED if len(excerpt.texts) + len(wanted) < _ROOM_FOR_WEAK else 1
                    for _ in range(min(counts[shape], most - kept, _ROOM - len(excerpt.texts) - len(wanted))):
                        index = shapes.index(shape, index + 1)
                        wanted.update(self._around(index, kept, len(wanted)))
                        kept += 1
                        self._alarms[key] = (kept, excerpt.total + 1 + index)
        taken = Counter(shapes[index] for index in wanted if 0 <= index < len(shapes))
        for shape, key in keys.items():
            if key in self._alarms:
                last = self._alarms[key][1]
                excerpt.repeats[last] = excerpt.repeats.get(last, 0) + counts[shape] - taken[shape]
                if len(self._alarming_shapes) < _ROOM and len(shape) < 1000:
                    self._alarming_shapes.add(shape)
                elif shape not in self._alarming_shapes:
                    self._searched.discard(hash(shape))

    def _thin(self, piece: bytes) -> set[int]:
        """Only the surest stems, and only the first alarm of each shape."""
        wanted: set[int] = set()
        for line in dict.fromkeys(_lines_with(_THIN_STEMS, piece, piece)):
            key = hash(line.translate(None, _DIGITS + _HEX))
            if key not in self._alarms and key not in self._calm and self._is_worth_keeping(line, key):
                index = piece.count(b"\n", 0, (b"\n" + piece).find(b"\n" + line + b"\n"))
                self._alarms[key] = (1, self._excerpt.total + 1 + index)
                wanted.update(self._around(index, 0, len(wanted)))
        return wanted

    def _is_worth_keeping(self, line: bytes, key: int) -> bool:
        held = len(self._excerpt.texts)
        if held >= _ROOM:
            return False
        level = alarms.level(clipped(decoded(cleaned(line)), 600))
        if level == alarms.STRONG or (level == alarms.WEAK and held < _ROOM_FOR_WEAK):
            return True
        if len(self._calm) < _MOST_SHAPES:
            self._calm.add(key)
        return False

    def _around(self, index: int, earlier: int, pending: int) -> range:
        if earlier < _WITH_CONTEXT and len(self._excerpt.texts) + pending < _ROOM_FOR_CONTEXT:
            return range(index - _BEFORE, index + _AFTER + 1)
        return range(index, index + 1)

    def _odd(self, shapes: list[bytes], counts: Counter[bytes]) -> set[int]:
        """Lines whose shape is new and rare. Where words vary too much to tell, the punctuation decides."""
        if len(self._excerpt.texts) >= _ROOM_FOR_ODD or len(self._shapes) >= _MOST_SHAPES:
            return set()
        distinct = b"\n".join(counts)
        for incidental in (_HEX, _LETTERS):
            coarse = distinct.translate(None, incidental).split(b"\n")
            coarse_counts = Counter(coarse)
            if len(coarse_counts) <= 200:
                break
        fresh = set(map(hash, coarse_counts)) - self._shapes
        self._shapes |= fresh
        candidates = compress(zip(counts, coarse, strict=True), map(fresh.__contains__, map(hash, coarse)))
        rare = {shape for shape, rough in candidates if counts[shape] * coarse_counts[rough] <= 2}
        return set(islice(compress(count(), map(rare.__contains__, shapes)), 100))

    def _with_credentials(self, piece: bytes, literals: Iterable[str]) -> set[int]:
        text = piece.decode("latin-1") if literals else ""
        wanted: set[int] = set()
        index = done = 0
        for start, end in credentials.spans(text, literals):
            if text[start:end] in self._credentials:
                continue
            if len(self._credentials) >= _MOST_CREDENTIALS:
                self._excerpt.uncounted_credentials += 1
                continue
            self._credentials.add(text[start:end])
            index, done = index + text.count("\n", done, start), start
            wanted.update(range(index, index + text.count("\n", start, end) + 1))
        return wanted


def _lines_with(stems: tuple[bytes, ...], searched: bytes, text: bytes) -> Iterator[bytes]:
    """The lines of the text in which `searched`, which has the same positions, holds a stem."""
    for stem in stems:
        at = searched.find(stem)
        for _ in range(_LOOKS_PER_PIECE):
            if at < 0:
                break
            end = text.find(b"\n", at)
            end = len(text) if end < 0 else end
            yield text[text.rfind(b"\n", 0, at) + 1 : end]
            at = searched.find(stem, end)
