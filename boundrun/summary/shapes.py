"""Tells routine lines from unusual ones by the words that the log itself repeats."""

from __future__ import annotations

from collections import Counter
from itertools import chain

from boundrun.summary import alarms

_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_COMMON = 3
_ANY = b"*"
_ROUTINE = 4


class Shapes:
    """A line's family is its words with the rare ones, the numbers and the paths blanked."""

    def __init__(self, texts: list[str]) -> None:
        shapes = "\n".join(texts).encode().translate(_ZEROED).split(b"\n") if texts else []
        counts = Counter(shapes)
        words = dict(zip(counts, map(bytes.split, counts), strict=True))
        frequency = Counter(chain.from_iterable(map(words.__getitem__, shapes)))
        plain = {word for word in frequency if 48 not in word and 47 not in word and 46 not in word[1:-1]}
        rare = {word for word in plain if frequency[word] < _COMMON}
        blanked = dict.fromkeys(frequency, _ANY) | {word: word for word in plain - rare}
        blank = blanked.__getitem__
        templates = {shape: b" ".join(map(blank, its_words)) for shape, its_words in words.items()}
        novelty = {shape: len(rare.intersection(its_words)) for shape, its_words in words.items()}
        for shape, template in templates.items():
            # Lines that share little but their length are no family.
            if novelty[shape] > 1 and novelty[shape] > len(words[shape]) - template.count(_ANY) + 1:
                templates[shape] = shape
        self.families = list(map(templates.__getitem__, shapes))
        sizes = Counter(self.families)
        self.family_sizes = list(map(sizes.__getitem__, self.families))
        self.new_words = list(map(novelty.__getitem__, shapes))
        stemmed = {word for word in frequency if alarms.has_stem(word.decode().lower())}
        suspect = {shape: not stemmed.isdisjoint(its_words) for shape, its_words in words.items()}
        self.may_alarm = list(map(suspect.__getitem__, shapes))

    def is_routine(self, position: int) -> bool:
        return self.family_sizes[position] >= _ROUTINE
