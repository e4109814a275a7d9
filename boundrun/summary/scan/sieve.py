"""The first pass over a large log: keeps alarms, credentials and lines of a rare shape, with what stands near them.

A shape is a line without its digits. Each shape is searched once, and each of its words once, so that Python looks
only at lines which such a search has pointed to. That may raise a false alarm, but misses none while there is room.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import compress, count, islice

from boundrun.base import credentials
from boundrun.base.clean import as_drawn, decoded, without_escapes
from boundrun.summary import fields, lexicon
from boundrun.summary.clip import clipped
from boundrun.summary.incidental import DIGITS

_START_LINES = 500
_BEFORE, _AFTER = 3, 25  # lines around an alarm
_WITH_CONTEXT, _NAMED = 2, 64  # alarms of one shape that are kept with those lines, and at all; the rest are counted
# Lines kept, after which only ever surer finds are added.
_ROOM_FOR_ODD, _ROOM_FOR_CONTEXT, _ROOM_FOR_WEAK, _ROOM = 1_500, 2_500, 3_000, 9_000
_REMEMBERED = 150_000  # shapes, and words: this bounds the memory
_MOST_CREDENTIALS = 2000
_KEPT_CHARS = 1000
_ODD_SHAPES, _ODD_TIMES, _ODD_PER_PIECE = 200, 2, 100
_SAMPLE_BYTES, _SAMPLE_EVERY = 1 << 16, 16  # of each such piece, which tells the fields' usual values
_ODD_VALUES = 4  # of one field in a piece; with more, it is steady no longer
_HEX = b"abcdefABCDEF"
_LETTERS = bytes([*range(65, 91), *range(97, 123), *range(128, 256)])
# What a line says may turn on whether a count or a status is 0.
_NOT_ZERO = re.compile(rb"(?i)(?:rors?|fail\w{0,4}|code|status)\W{0,4}[1-9]|[1-9]\d{0,9} (?:\w+ )?(?:err|fail)")


class Sieve:
    def __init__(self, wanted: Callable[[str], object] | None) -> None:
        self.numbers: list[int] = []
        self.texts: list[str] = []
        self.total = self.uncounted = 0
        self.repeats: dict[int, int] = {}
        self._wanted = wanted
        self._searched: set[int] = set()  # hashes of shapes
        self._words: set[bytes] = set()
        self._suspect_words: set[bytes] = set()
        self._alarms: dict[int, list[int]] = {}  # by the hash of a coarse shape: how many were kept, and the last
        self._alarming: dict[bytes, int] = {}  # shapes, with that hash
        self._calm: set[int] = set()  # such hashes
        self._counting: set[bytes] = set()  # shapes that are calm only for as long as a number in them is 0
        self._rough: set[int] = set()
        self._literals: dict[int, list[str]] = {}  # by the hash of a shape: the kinds of credential that it may hold
        self._credentials: set[str] = set()
        self._owed = _START_LINES
        self._pieces = count()
        self._searches: list[re.Pattern[bytes]] = []

    def sift(self, piece: bytes) -> None:
        """`piece` is whole lines."""
        piece = without_escapes(piece)
        (shapes, distinct), raw = _shapes_in(piece), _Split(piece)
        fresh = self._fresh(distinct)
        kept = {*range(self._owed), *self._with_credentials(piece, distinct, fresh), *self._odd(shapes, fresh)}
        if len(self.texts) < _ROOM_FOR_ODD:
            kept.update(self._with_odd_values(piece))
        if self._wanted and len(self.texts) < _ROOM:
            texts = decoded(as_drawn(piece)).split("\n")
            kept.update(islice(compress(count(), map(self._wanted, texts)), _ROOM_FOR_ODD))
        suspects = {*self._with_stems(fresh), *distinct.intersection(self._alarming)}
        is_numbered = len(distinct) > _ODD_SHAPES or lexicon.may_be_numbered(b"\n".join(distinct))
        by_number = lexicon.numbered_in(piece) if is_numbered else set()
        if counting := distinct & self._counting:
            by_number.update(filter(_NOT_ZERO.search, compress(raw.lines, map(counting.__contains__, shapes))))
        if by_number:  # these lines get shapes of their own
            shapes = [shape + b"!" * (line in by_number) for shape, line in zip(shapes, raw.lines, strict=False)]
            suspects.update(line.translate(None, DIGITS) + b"!" for line in by_number)
        self._add_alarms(kept, suspects, shapes, raw)
        self._owed = min(_AFTER, max(kept, default=0) + 1 - len(shapes))
        if indexes := sorted(index for index in kept if 0 <= index < len(shapes)):
            texts = decoded(as_drawn(b"\n".join([raw.lines[index] for index in indexes]))).split("\n")
            self.texts += [clipped(text, _KEPT_CHARS) for text in texts]
            self.numbers += [self.total + 1 + index for index in indexes]
        self.total += len(shapes)

    def _fresh(self, distinct: set[bytes]) -> list[bytes]:
        if len(self._searched) > _REMEMBERED:
            self._searched.clear()
            self._literals.clear()
        by_hash = dict(zip(map(hash, distinct), distinct, strict=True))
        fresh = sorted(map(by_hash.__getitem__, set(by_hash).difference(self._searched)))
        self._searched.update(map(hash, fresh))
        return fresh

    def _with_stems(self, fresh: list[bytes]) -> list[bytes]:
        if len(self._words) > _REMEMBERED:
            self._words.clear()
            self._suspect_words.clear()
        words = set(b" ".join(fresh).split())
        self._suspect_words |= lexicon.with_stems(new := words - self._words)
        self._words.update(word for word in new if len(word) < _KEPT_CHARS // 10)
        return lexicon.holding(self._suspect_words, fresh) if words & self._suspect_words else []

    def _add_alarms(self, kept: set[int], suspects: set[bytes], shapes: list[bytes], raw: "_Split") -> None:
        keys = {shape: key for shape in suspects if (key := hash(shape.translate(None, _HEX))) not in self._calm}
        # When room runs short, a new kind of alarm needs it more than another of a known kind.
        most = _NAMED if len(self.texts) < _ROOM_FOR_WEAK else 1
        open_shapes = {shape for shape, key in keys.items() if self._alarms.get(key, [0])[0] < most}
        for index in compress(count(), map(open_shapes.__contains__, shapes)) if open_shapes else ():
            shape, held = shapes[index], len(self.texts) + len(kept)
            times = self._alarms.get(keys[shape], [0])[0]
            if held >= _ROOM or times >= (most if held < _ROOM_FOR_WEAK else 1):
                open_shapes.discard(shape)
            elif times or self._is_alarm(raw.lines[index], shape, keys[shape], held):
                has_context = times < _WITH_CONTEXT and held < _ROOM_FOR_CONTEXT
                kept.update(range(index - _BEFORE, index + _AFTER + 1) if has_context else [index])
                self._alarms[keys[shape]] = [times + 1, self.total + 1 + index]
            else:
                open_shapes.discard(shape)
                if shape in self._counting:  # its other lines in this piece have not been asked yet
                    same = compress(zip(count(), raw.lines), map(shape.__eq__, shapes))
                    kept.update(islice((at for at, line in same if _NOT_ZERO.search(line)), _WITH_CONTEXT))
        known = [shape for shape, key in keys.items() if key in self._alarms]
        counts = {known[0]: shapes.count(known[0])} if len(known) == 1 else Counter(shapes if known else ())
        taken = Counter(shapes[index] for index in kept if 0 <= index < len(shapes))
        for shape in known:
            last = self._alarms[keys[shape]][1]
            self.repeats[last] = self.repeats.get(last, 0) + counts[shape] - taken[shape]
            if len(self._alarming) < _ROOM and len(shape) < _KEPT_CHARS:
                self._alarming[shape] = keys[shape]
            elif shape not in self._alarming:
                self._searched.discard(hash(shape))

    def _is_alarm(self, line: bytes, shape: bytes, key: int, held: int) -> bool:
        text = clipped(decoded(as_drawn(line)), _KEPT_CHARS)
        least = lexicon.WEAK if held < _ROOM_FOR_WEAK else lexicon.STRONG
        if lexicon.level(text) >= least:
            return True
        if len(self._calm) < _REMEMBERED:
            self._calm.add(key)
        turned = text.replace("0", "1") if "0" in text and len(self._counting) < _ODD_SHAPES else ""
        if _NOT_ZERO.search(turned.encode()) and lexicon.level(turned) >= least:
            self._counting.add(shape)
        return False

    def _odd(self, shapes: list[bytes], fresh: list[bytes]) -> Iterable[int]:
        """Lines whose shape is new and rare. Where words vary too much to tell, the punctuation decides."""
        if not fresh or len(self.texts) >= _ROOM_FOR_ODD or len(self._rough) >= _REMEMBERED:
            return ()
        for incidental in (_HEX, _LETTERS):
            rough = b"\n".join(fresh).translate(None, incidental).split(b"\n")
            if len(times := Counter(rough)) <= _ODD_SHAPES:
                break
        counts, new = Counter(shapes), set(map(hash, times)) - self._rough
        self._rough |= new
        pairs = zip(fresh, rough, strict=True)
        rare = {shape for shape, form in pairs if hash(form) in new and counts[shape] * times[form] <= _ODD_TIMES}
        return islice(compress(count(), map(rare.__contains__, shapes)), _ODD_PER_PIECE) if rare else ()

    def _with_odd_values(self, piece: bytes) -> Iterable[int]:
        if next(self._pieces) % _SAMPLE_EVERY == 0:
            self._searches = fields.searches_for(piece[:_SAMPLE_BYTES])
        found = {search: list(islice(search.finditer(piece), _ODD_VALUES + 1)) for search in self._searches}
        self._searches = [search for search in found if len(found[search]) <= _ODD_VALUES]
        return (piece.count(b"\n", 0, match.end()) for search in self._searches for match in found[search])

    def _with_credentials(self, piece: bytes, distinct: set[bytes], fresh: list[bytes]) -> set[int]:
        self._literals |= {hash(shape): literals for shape, literals in credentials.candidates(fresh)}
        literals = set().union(*filter(None, map(self._literals.get, map(hash, distinct))))
        text = piece.decode("latin-1") if literals else ""
        kept: set[int] = set()
        index = done = 0
        for start, end in credentials.spans(text, literals):
            if len(self._credentials) >= _MOST_CREDENTIALS:
                self.uncounted += text[start:end] not in self._credentials
            elif text[start:end] not in self._credentials:
                self._credentials.add(text[start:end])
                index, done = index + text.count("\n", done, start), start
                kept.update(range(index, index + text.count("\n", start, end) + 1))
        return kept


def _shapes_in(piece: bytes) -> tuple[list[bytes], set[bytes]]:
    """Of each line, and the distinct ones. A flood is mostly one shape, over and over, and needs no splitting."""
    text = piece.translate(None, DIGITS)
    first = text[: text.find(b"\n") + 1]
    if first and text.endswith(first) and text == first * (times := len(text) // len(first)):
        return [first[:-1]] * times, {first[:-1]}
    shapes = text.split(b"\n")[:-1]
    return shapes, set(shapes)


class _Split:
    """A piece's lines, which most pieces never need."""

    def __init__(self, piece: bytes) -> None:
        self._piece = piece
        self._lines: list[bytes] = []

    @property
    def lines(self) -> list[bytes]:
        self._lines = self._lines or self._piece.split(b"\n")
        return self._lines
