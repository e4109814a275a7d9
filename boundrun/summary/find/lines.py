"""The lines under analysis, with what task runners and CI services put before them taken off."""

from collections.abc import Callable
from itertools import compress, count

from boundrun.summary.clip import clipped
from boundrun.summary.rules import Match, Test
from boundrun.summary.scan.excerpt import Excerpt

# Patterns never see more of a line than this, which bounds the time that any of them can take.
MATCHED_CHARS = 1000


class Lines:
    """Lines are known by their index here. `numbers` gives their place in the log."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.total = excerpt.total
        self.size = excerpt.size
        self.numbers = excerpt.numbers
        self.repeats = excerpt.repeats
        self.uncounted_credentials = excerpt.uncounted_credentials
        self.originals = excerpt.texts
        self.texts = list(map(str.rstrip, excerpt.texts))
        self.labels: dict[int, str] = {}
        self.streams: dict[int, str] = {}
        self._distinct: list[str] | None = None
        self._long: dict[int, str] = {}
        for index in compress(count(), map(MATCHED_CHARS.__lt__, map(len, excerpt.texts))):
            self._long[index] = self.texts[index]
            self.texts[index] = clipped(self.texts[index], MATCHED_CHARS // 2)[:MATCHED_CHARS]

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def complete(self) -> bool:
        return len(self.texts) == self.total

    def where(self, test: Callable[[str], object]) -> list[int]:
        return matching(test, self.texts, self.distinct)

    @property
    def distinct(self) -> list[str]:
        if self._distinct is None:
            self._distinct = list(dict.fromkeys(self.texts))
        return self._distinct

    def take_off(self, test: Test, shown: bool) -> None:
        self._distinct = None
        for index, match in enumerate(list(map(test, self.texts))):
            if match and (shown or "stream" in match.re.groupindex):
                self.streams[index] = self.streams.get(index, "") + _stream(match)
            if match and not shown and "text" in match.re.groupindex and match["text"] is not None:
                start, tail = match.start("text"), len(self.texts[index]) - match.end("text")
                self.texts[index] = match["text"].rstrip()
                if index in self.labels:
                    self.labels[index] += match.string[:start]
                if index in self._long:
                    self._long[index] = self._long[index][start : -tail or None]
            elif match and (end := match.end()):
                if shown:
                    self.labels[index] = self.labels.get(index, "") + match[0]
                elif index in self.labels:  # what is shown has to be one stretch of the line
                    self.labels[index] += match[0]
                self.texts[index] = self.texts[index][end:]
                if index in self._long:
                    self._long[index] = self._long[index][end:]

    def full(self, index: int) -> str:
        """The line uncut, without its label."""
        return self._long.get(index) or self.texts[index]

    def by_stream(self) -> list[int]:
        """The indexes, with the lines of outputs that ran side by side pulled apart again."""
        if len(set(self.streams.values())) < 2:
            return list(range(len(self)))
        order: list[int] = []
        together: dict[str, list[int]] = {}
        for index in range(len(self) + 1):
            if stream := self.streams.get(index):
                together.setdefault(stream, []).append(index)
            elif index < len(self) and together and not self.texts[index]:
                next(reversed(together.values())).append(index)
            else:
                order += [member for members in together.values() for member in members]
                order += [index][: len(self) - index]
                together = {}
        return order


def indentation(text: str) -> int:
    spaces = text[: len(text) - len(text.lstrip())]
    return len(spaces.expandtabs()) if "\t" in spaces else len(spaces)


def matching(test: Callable[[str], object], texts: list[str], distinct: list[str]) -> list[int]:
    """Logs repeat their lines and most patterns match none, so each text is tried once."""
    hits = set(filter(test, distinct))
    return list(compress(count(), map(hits.__contains__, texts))) if hits else []


def _stream(match: Match) -> str:
    return "".join(text for name, text in match.groupdict("").items() if name.startswith("stream"))
