"""What the reader asks for, and has had already."""

from collections.abc import Callable, Container

from boundrun.summary import lexicon
from boundrun.summary.find.blocks import Finding
from boundrun.summary.find.lines import Lines
from boundrun.summary.find.reading import Reading
from boundrun.summary.incidental import masked, without_ids
from boundrun.summary.scan.excerpt import Excerpt


class Wishes:
    def __init__(self, **given: object) -> None:
        self.keep: Callable[[str], object] | None = None  # lines that come first
        self.is_verbose = False  # the command line asks for every test's name
        self.is_redacted = False  # so there are no credentials to show
        self.fills = False  # all the room, as `show` does
        self.seen: list[str] | None = None  # lines that the reader has: only the failures that they lack are wanted
        self.way_back = ""  # the command that reopens the log
        self.passing_run: Excerpt | None = None
        self.last_run: Excerpt | None = None
        self.news: Container[Finding] = ()  # failures that are new or changed since then
        self.is_repeat = False  # the reader has had the other failures twice already
        vars(self).update(given)


def shared_with(reading: Reading, earlier: Excerpt | None, by_shape: bool) -> set[int]:
    """The lines that an earlier run printed too. `by_shape` lets numbers differ, except in an alarming line."""
    if earlier is None:
        return set()
    lines, texts = Lines(earlier), reading.lines.texts
    for handler, pattern, shown in reading.tools.prefixes:
        lines.take_off(handler.test(pattern), shown)
    by_digitless: dict[bytes, list[str]] = {}
    for shape, text in zip(without_ids(lines.distinct), lines.distinct, strict=True):
        by_digitless.setdefault(shape, []).append(text)
    exact, shared, steady = set(lines.distinct), set(), dict[bytes, set[str]]()
    for index, (text, shape) in enumerate(zip(texts, without_ids(texts), strict=True)):
        if text in exact or (shape in by_digitless and by_shape and lexicon.level(text) == lexicon.NONE):
            shared.add(index)
        elif shape in by_digitless:
            if shape not in steady:
                steady[shape] = set(map(masked, by_digitless[shape]))
            shared.update([index] * (masked(text) in steady[shape]))
    return shared
