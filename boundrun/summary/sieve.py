"""Sifts the middle of a large log for alarms, credentials and lines of a rare shape.

Python looks at a line only after a search over the whole piece has pointed to it, and at one line of each shape.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, count, filterfalse, islice
from operator import not_

from boundrun.base import credentials
from boundrun.base.clean import cleaned, decoded
from boundrun.summary import alarms
from boundrun.summary.clip import clipped
from boundrun.summary.lines import Excerpt

FULL_SCAN_BYTES = 32 << 20  # of shapes that are new
_START_LINES = 500
_BEFORE, _AFTER = 3, 25
_WITH_CONTEXT = 2  # alarms of one shape that are kept with the lines around them
_NAMED = 64  # and that are kept at all; the rest are counted
_LOOKS_PER_PIECE = 8000
_MOST_SHAPES = 100_000
_MOST_SEARCHED = 250_000
_MOST_CREDENTIALS = 2000
# Lines kept, after which only ever surer finds are added.
_ROOM_FOR_ODD, _ROOM_FOR_CONTEXT, _ROOM_FOR_WEAK, _ROOM = 1_500, 2_500, 3_000, 9_000

_DIGITS = b"0123456789"
_HEX = b"abcdefABCDEF"
_LETTERS = bytes([*range(65, 91), *range(97, 123), *range(128, 256)])
# Each costs a pass over the text, so these are only the surest of the alarms' stems. A pattern that starts with a
# literal is searched ten times as fast as one that starts with alternatives.
_STEMS = (
    *(rb"rr(?<=err)", rb"f(?:a(?:il|tal|l)|ehl)", rb"panic", rb"xception", rb"traceback", rb"no(?:t ok|t found| such)"),
    *(rb"segmentation", rb"denied", rb"abort", rb"critical", rb"undefined", rb"killed", rb"timed out"),
)
_WIDE_STEMS = tuple(
    spelling.encode()
    for stem in alarms.STEMS
    if not stem.isascii()
    for spelling in {stem, stem.upper(), stem.capitalize()}
)
_THIN_STEMS = (rb"rror", rb"ERROR", rb"FA(?:IL|TAL)", rb"atal:", rb"anic", rb"xception")


class Sieve:
    """Adds what it keeps to the excerpt. An `aside` gets less: plain errors, one of each shape, and credentials."""

    def __init__(self, excerpt: Excerpt, aside: bool = False) -> None:
        self._excerpt, self._is_aside = excerpt, aside
        self._searched_bytes = 0
        self._searched: set[int] = set()
        self._shapes: set[int] = set()
        self._alarms: dict[int, tuple[int, int]] = {}  # by key: how many were kept, and the last one's number
        self._calm: set[int] = set()
        self._alarming_shapes: dict[bytes, int] = {}  # with their keys
        self._literals: dict[int, list[str]] = {}  # by shape: of the kinds of credential that it may hold
        self._credentials: set[str] = set()
        self._carried = 0  # lines of context that are still owed from the last piece

    def sift(self, piece: bytes, also: Iterable[int] = ()) -> None:
        """`piece` is whole lines, of which those at the indexes in `also` are kept in any case."""
        excerpt = self._excerpt
        wanted = {*range(_START_LINES if excerpt.total == 0 else self._carried), *also}
        shapes = piece.translate(None, _DIGITS).split(b"\n")
        lines, counts = len(shapes) - 1, Counter(shapes)
        is_thin = self._searched_bytes > FULL_SCAN_BYTES
        if is_thin:
            excerpt.thin_from, excerpt.thin_to = excerpt.thin_from or excerpt.total + 1, excerpt.total + lines
        hashes = list(map(hash, counts))
        found = self._search(counts, hashes, is_thin)
        literals = set().union(*filter(None, map(self._literals.get, hashes)))
        wanted |= self._with_credentials(piece, literals)
        if not (is_thin or self._is_aside):
            wanted |= self._odd(shapes, counts)
        self._add_alarms(wanted, found, shapes, counts, piece)
        self._carried = min(_AFTER, max(wanted, default=0) + 1 - lines)
        if kept := sorted(index for index in wanted if 0 <= index < lines):
            raw = piece.split(b"\n", kept[-1] + 1)
            texts = decoded(cleaned(b"\n".join([raw[index] for index in kept]))).split("\n")
            excerpt.texts += [clipped(text, 1000) for text in texts]
            excerpt.numbers += [excerpt.total + 1 + index for index in kept]
        excerpt.total += lines

    def _search(self, counts: Counter[bytes], hashes: list[int], is_thin: bool) -> set[bytes]:
        """The shapes with an alarm's stem. One that has been searched is not searched again: only its digits differ."""
        if len(self._searched) > _MOST_SEARCHED:
            self._searched.clear()
            self._literals.clear()
        if not (unknown := set(filterfalse(self._searched.__contains__, hashes))):
            return set()
        self._searched |= unknown
        fresh = list(compress(counts, map(unknown.__contains__, hashes)))
        text = b"\n".join(fresh)
        lowered = text.lower()
        self._searched_bytes += len(text)
        for shape in set(_lines_with(credentials.MAIN_HINTS if is_thin else credentials.HINTS, lowered, text)):
            if literals := credentials.literals_in(shape):
                self._literals[hash(shape)] = literals
        if is_thin or self._is_aside:
            return set(_lines_with(_THIN_STEMS, text, text))
        wide = b"\n".join(compress(fresh, map(not_, map(bytes.isascii, fresh))))
        return {*_lines_with(_STEMS, lowered, text), *_lines_with(filter(wide.__contains__, _WIDE_STEMS), wide, wide)}

    def _add_alarms(
        self, wanted: set[int], found: set[bytes], shapes: list[bytes], counts: Counter[bytes], piece: bytes
    ) -> None:
        excerpt = self._excerpt
        keys = {shape: key for shape in found if (key := hash(shape.translate(None, _HEX))) not in self._calm}
        keys |= {shape: self._alarming_shapes[shape] for shape in counts.keys() & self._alarming_shapes.keys()}
        # When room runs short, a new kind of alarm needs it more than another of a known kind.
        most = 1 if self._is_aside or len(excerpt.texts) >= _ROOM_FOR_WEAK else _NAMED
        unfinished = {shape for shape, key in keys.items() if self._alarms.get(key, (0, 0))[0] < most}
        raw = piece.split(b"\n") if unfinished and len(excerpt.texts) < _ROOM else []
        for index in compress(range(len(raw)), map(unfinished.__contains__, shapes)):
            key, held = keys[shapes[index]], len(excerpt.texts) + len(wanted)
            kept = self._alarms.get(key, (0, 0))[0]
            if held >= _ROOM or kept >= (most if held < _ROOM_FOR_WEAK else 1) or key in self._calm:
                continue
            if kept or self._is_worth_keeping(raw[index], key):
                has_context = kept < _WITH_CONTEXT and held < _ROOM_FOR_CONTEXT and not self._is_aside
                wanted.update(range(index - _BEFORE, index + _AFTER + 1) if has_context else [index])
                self._alarms[key] = (kept + 1, excerpt.total + 1 + index)
        taken = Counter(shapes[index] for index in wanted if 0 <= index < len(shapes))
        for shape, key in keys.items():
            if key in self._alarms:
                last = self._alarms[key][1]
                excerpt.repeats[last] = excerpt.repeats.get(last, 0) + counts[shape] - taken[shape]
                if len(self._alarming_shapes) < _ROOM and len(shape) < 1000:
                    self._alarming_shapes[shape] = key
                elif shape not in self._alarming_shapes:
                    self._searched.discard(hash(shape))

    def _is_worth_keeping(self, line: bytes, key: int) -> bool:
        text = clipped(decoded(cleaned(line)), 600)
        if self._is_aside or len(self._excerpt.texts) >= _ROOM_FOR_WEAK:
            is_alarm = alarms.is_strong(text)
        else:
            is_alarm = alarms.level(text) >= alarms.WEAK
        if not is_alarm and len(self._calm) < _MOST_SHAPES:
            self._calm.add(key)
        return is_alarm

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


def _lines_with(stems: Iterable[bytes], searched: bytes, text: bytes) -> Iterator[bytes]:
    """The lines of the text in which `searched`, which has the same positions, holds a stem."""
    for stem in stems:
        search, end = re.compile(stem).search, 0
        for _ in range(_LOOKS_PER_PIECE):
            if not (found := search(searched, end)):
                break
            end = text.find(b"\n", found.start())
            end = len(text) if end < 0 else end
            yield text[text.rfind(b"\n", 0, found.start()) + 1 : end]
