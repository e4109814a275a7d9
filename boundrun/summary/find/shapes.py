"""Tells routine lines from unusual ones by the words that the log itself repeats."""

from collections import Counter
from itertools import chain

from boundrun.summary import lexicon

_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_ZERO, _SLASH, _DOT = b"0/."
_COMMON = 3  # times that a word stands in the log
_ANY = b"*"


class Shapes:
    """A line's family is its constant words: numbers, paths, and words much rarer than their neighbours are blanked."""

    def __init__(self, texts: list[str]) -> None:
        joined = "\n".join(texts).encode(errors="replace")
        shapes = joined.translate(_ZEROED).split(b"\n") if texts else []
        distinct = dict.fromkeys(shapes)
        words = dict(zip(distinct, map(bytes.split, distinct), strict=True))
        frequency = Counter(chain.from_iterable(map(words.__getitem__, shapes)))
        plain = {
            word: times
            for word, times in frequency.items()
            if _ZERO not in word and _SLASH not in word and _DOT not in word[1:-1]
        }
        described = {shape: _describe(shape, its_words, plain) for shape, its_words in words.items()}
        self.families = [described[shape][0] for shape in shapes]
        self.new_words = [described[shape][1] for shape in shapes]
        self.sizes = list(map(Counter(self.families).__getitem__, self.families))
        stemmed = lexicon.with_stems(frequency)
        suspect = {shape for shape, its_words in words.items() if not stemmed.isdisjoint(its_words)}
        suspect.update(line.translate(_ZEROED) for line in lexicon.numbered_in(joined))
        self.may_alarm = list(map(suspect.__contains__, shapes))


def _describe(shape: bytes, words: list[bytes], plain: dict[bytes, int]) -> tuple[bytes, int]:
    """The line's family, and how many of its words are new to the log."""
    frequencies = sorted(filter(None, map(plain.get, words)))
    if not frequencies:
        return _ANY * len(words), 0
    usual = frequencies[len(frequencies) // 2]
    new = frequencies.count(1) + frequencies.count(2)
    if usual < _COMMON:  # it shares too little with any other line
        return shape, new
    least = max(_COMMON, usual // _COMMON)
    return b" ".join(dict.fromkeys([word if plain.get(word, 0) >= least else _ANY for word in words])), new
