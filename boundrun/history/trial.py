"""What one run shows of tests that failed before: whether it tried each, and whether that one passed."""

from __future__ import annotations

import glob
import os
import re
from functools import cached_property

from boundrun.base.files import text_or_empty
from boundrun.history.selection import Selection
from boundrun.summary import lexicon
from boundrun.summary.find.blocks import groups_of, suites_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.history.failures import Failure
    from boundrun.summary.find.reading import Reading
    from boundrun.summary.rules import Handler

_RAN = re.compile(
    r"(?i)\b(\d+) (?:tests? )?(?:pass(?:ed|ing)?|fail(?:ed|ing)?|examples?|specs?|runs|tests?(?=,| in | completed))\b"
    r"|(?:\bRan|Tests run:|^Tests:(?= \d+, )|^\W*(?:pass|fail)) +(\d+)\b"
)
_SKIPPED = re.compile(
    r"(?i)\b(\d+) (?:tests? )?(?:skip(?:ped|s)?|ignored|pending|xfailed|todo|known)\b"
    r"|\b(?:skip(?:ped)?|expected failures|todo|incomplete)[=: ]+(\d+)\b"
)
_SAYS_SKIPPED = re.compile(r"(?i)^\s*[○↓﹣»✎↩]|\b(?:skip(?:ped)?|ignored|xfail|todo)\b|^\s*=== RUN|\[ *RUN *\]")
_SKIP_IN_SOURCE = re.compile(
    r"(?i)skip|xfail|expectedFailure|ignore\b|\.todo\b|@Disabled|\bx(?:it|describe|test)\(|\.only\("
)
_SEGMENTS = re.compile(r"::| › | > | \.\.\. |#")
_TITLE = re.compile(r"\W*(.*?)(?: \(?[\d.]+ ?m?s\)?)?")
_CLASS = re.compile(r"(?:[a-z_]\w*\.)*([A-Z]\w*+)[\w$]* [›>] ")
_CLASS_FOLDERS = ("src/test/**", "*/src/test/**", "*/*/src/test/**")  # the JVM's layout
_TRIALS = 6  # that a failure remembers
_SOURCE_BYTES = 2 << 20


class Trial:
    """Of one test runner in one run."""

    def __init__(self, reading: Reading, handler: Handler, argv: list[str], folder: str, has_failed: bool) -> None:
        self._reading, self._handler = reading, handler
        self.selection = Selection(argv, folder, handler.name)
        texts = reading.lines.texts
        totals = [texts[index] for index, speaker in reading.tools.totals.items() if speaker is handler]
        self.ran, self.skipped = (
            sum(int(a or b) for text in totals for a, b in one.findall(text)) for one in (_RAN, _SKIPPED)
        )
        self._suite_of = suites_of(reading.lines, handler)
        self.suites = set(filter(None, self._suite_of.values()))
        stopped = handler.test(handler.stopped)
        # Some tools stop at their first failure without a word, so that only the command line tells.
        has_stopped = reading.lines.where(stopped) or (has_failed and stopped(f"$ {' '.join(argv)}"[:1000]))
        self.is_concluded = bool(totals) and not (has_stopped or reading.cut_short) and reading.lines.complete
        self._sources: dict[str, tuple[str, int]] = {}

    def remember(self, failure: Failure, earlier: Failure | None) -> None:
        """Notes in a failure of this run what later runs need to know of it."""
        failure.folder, failure.source = self.selection.folder, self._source_of(failure)
        own = [self.selection.key, self.ran, self.skipped]
        failure.trials = [own, *(one for one in (earlier.trials if earlier else ()) if one[0] != own[0])][:_TRIALS]

    def is_gone(self, failure: Failure) -> bool:
        """Its name has left its file."""
        return bool(failure.source and failure.source[1] and not self._read(failure, failure.source[0])[1])

    def asks_for(self, failure: Failure) -> bool:
        return any(self.selection.key == trial[0] for trial in failure.trials)

    def shows_passing(self, failure: Failure, known: int) -> bool:
        """For one that did not fail in this run. `known` is how many of this runner's failures were known."""
        if (said := self._outcome_of(failure)) is not None:
            return said
        if self._has_loaded(failure):
            return True
        is_listed_in_full = 0 < self.ran <= len(self._roll) or bool(self._suite_of and self._roll)
        if not self.is_concluded or is_listed_in_full or (failure.suite and failure.suite not in self.suites):
            return False
        if failure.source and (self.is_gone(failure) or self._read(failure, failure.source[0])[2] > failure.source[2]):
            return False
        same = [trial for trial in failure.trials if trial[0] == self.selection.key]
        if same and not self.selection.is_of_failed:
            if self._has_passed_uncounted:
                return self._file_of(failure) in self._files
            return bool(self.ran >= same[0][1] and self.skipped <= same[0][2])
        has_no_new_skip = not self.skipped or any(trial[1:] == [self.ran, self.skipped] for trial in failure.trials)
        return (has_no_new_skip or bool(failure.source)) and self._covers(failure, known)

    def _has_loaded(self, failure: Failure) -> bool:
        """A failure that is named after a whole file is over once tests in that file have run."""
        texts, file = self._reading.lines.texts, os.path.normpath(os.path.join(failure.folder, failure.key))
        return os.path.isfile(file) and (
            file in self._files or any(f"{failure.key}::" in texts[at] for at in self._roll)
        )

    @property
    def _has_passed_uncounted(self) -> bool:
        """Some runners give counts only when a test fails."""
        return bool(self._files) and self._reading.is_passing and not (self.ran or self.skipped)

    def _covers(self, failure: Failure, known: int) -> bool:
        selection, file = self.selection, self._file_of(failure)
        if (self._files and file and file not in self._files) or not (
            self.ran or self.suites or self._has_passed_uncounted
        ):
            return False
        is_clear = selection.is_clear_beside([trial[0] for trial in failure.trials])
        if selection.is_of_failed:
            return is_clear and not selection.names and self.ran == known and not self.skipped
        if not is_clear:  # a script: it ran the file, or as many tests as a run in which this one failed
            is_narrowed = any(word.startswith("-") or "::" in word for word in selection.words)
            return not is_narrowed and (
                file in self._files or any(0 < self.ran == trial[1] for trial in failure.trials)
            )
        title, own_id = _title_of(failure), "::".join([file, *failure.key.split("::")[1:]])
        parts = _SEGMENTS.split(failure.key.removesuffix("()"))
        names = [failure.key, title, parts[-1], failure.key.partition("/")[0]]
        if owner := _CLASS.match(failure.key):
            names += [owner[1], f"{owner[1]}.{parts[-1]}", f"{owner[1]}#{parts[-1]}"]
        if selection.names and not any(name.strip("^$") in names for name in selection.names):
            return False
        if selection.paths:
            return bool(failure.suite) or any(
                (own_id + os.sep).startswith((path + os.sep, f"{path}/", f"{path}::", f"{path}["))
                for path in selection.paths
            )
        is_below = (failure.folder + os.sep).startswith(selection.folder + os.sep)
        return bool(selection.names or failure.suite or file in self._files) or (
            is_below and self.ran >= min((trial[1] for trial in failure.trials), default=0)
        )

    def _outcome_of(self, failure: Failure) -> bool | None:
        """By a line that names it. None if there is none."""
        texts, parts = self._reading.lines.texts, _SEGMENTS.split(failure.key)
        named = re.compile(rf"(?<![\w./:-]){re.escape(failure.key)}(?![\w\[/.:-])")
        found = [index for index in self._roll if failure.key in texts[index]]
        found = [
            at for at in found if (self._names[at] == failure.key if at in self._names else named.search(texts[at]))
        ]
        if not found and len(parts) > 1 and (not self._files or self._file_of(failure) in self._files):
            found = [index for index in self._titles.get(parts[-1], ()) if self._is_under(index, parts[-2])]
        found = [index for index in found if self._suite_of.get(index, "") == failure.suite]
        found = [index for index in found if self._may_be_in_its_file(index, failure)]
        outcomes = [
            _SAYS_SKIPPED.search(texts[index].replace(parts[-1], ""))
            for index in found
            if "RUN" not in texts[index][:12] and (self.is_concluded or not self._has_only_started(index))
        ]
        return not any(outcomes) if outcomes else None

    def _has_only_started(self, index: int) -> bool:
        listed = self._handler.test(self._handler.roll)(self._reading.lines.texts[index])
        return bool(listed and listed.groupdict().get("started"))

    def _may_be_in_its_file(self, index: int, failure: Failure) -> bool:
        """Two files may have tests of one name. The heading above the line tells which ran, or else the command."""
        file, folder = self._file_of(failure), self.selection.folder
        if failure.suite or not failure.file:
            return True
        if above := [name for at, name in self._headings.items() if at < index]:
            return above[-1] == file
        named = (os.path.normpath(os.path.join(folder, word)) for word in self.selection.words)
        paths = list(filter(os.path.exists, named))
        return not paths or self.asks_for(failure) or any((file + os.sep).startswith(path + os.sep) for path in paths)

    def _is_under(self, index: int, title: str) -> bool:
        texts = self._reading.lines.texts
        depth = len(texts[index]) - len(texts[index].lstrip())
        above = (text for text in reversed(texts[:index]) if text.strip() and len(text) - len(text.lstrip()) < depth)
        return next(above, "").strip().removesuffix(" ...") == title

    @cached_property
    def _roll(self) -> list[int]:
        """The lines that say of a single test that it did not fail."""
        tools, texts = self._reading.tools, self._reading.lines.texts
        is_roll = self._handler.test(self._handler.roll)
        return [
            index
            for index in self._reading.lines.where(lambda text: lexicon.says_passed(text) or is_roll(text))
            if index not in tools.totals
            and not self._handler.test(self._handler.tried)(texts[index])
            and texts[index] != "PASS"
        ]

    @cached_property
    def _names(self) -> dict[int, str]:
        """Of the lines of the roll in which the handler knows where the name starts and ends."""
        is_roll, texts = self._handler.test(self._handler.roll), self._reading.lines.texts
        return {index: name for index in self._roll if (name := groups_of(is_roll(texts[index])).get("name"))}

    @cached_property
    def _titles(self) -> dict[str, list[int]]:
        titles: dict[str, list[int]] = {}
        for index in self._roll:
            if title := _TITLE.fullmatch(self._reading.lines.texts[index]):
                titles.setdefault(self._names.get(index) or title[1].removeprefix("skipped "), []).append(index)
        return titles

    @cached_property
    def _headings(self) -> dict[int, str]:
        """The lines on which the tool says that it ran the tests of a file, with that file."""
        tried, lines = self._handler.test(self._handler.tried), self._reading.lines
        names = {index: groups_of(tried(lines.texts[index])).get("file", "") for index in lines.where(tried)}
        return {at: os.path.normpath(os.path.join(self.selection.folder, name)) for at, name in names.items() if name}

    @cached_property
    def _files(self) -> set[str]:
        return set(self._headings.values())

    def _file_of(self, failure: Failure) -> str:
        name = (
            failure.key.partition("::")[0]
            if "." in failure.key.partition("::")[0] and "::" in failure.key
            else failure.file
        )
        return name and os.path.normpath(os.path.join(failure.folder or self.selection.folder, name))

    def _source_of(self, failure: Failure) -> list[Any]:
        """Where no file is named, it is in the folder that the package's name ends in, or named after the class."""
        file, parts = self._file_of(failure), failure.suite.split("/")
        if os.path.isfile(file):
            return self._read(failure, file)
        inside = (os.path.join(self.selection.folder, *parts[start:]) for start in range(len(parts) + 1))
        folder = next(filter(os.path.isdir, inside), "") if failure.suite else ""
        patterns = [os.path.join(glob.escape(folder), "*test*")] if folder else []
        if owner := _CLASS.match(failure.key):
            patterns = [
                os.path.join(glob.escape(self.selection.folder), one, f"{owner[1]}.*") for one in _CLASS_FOLDERS
            ]
        paths = (path for pattern in patterns for path in sorted(glob.glob(pattern, recursive=True)))
        return next((source for path in paths if (source := self._read(failure, path))[1]), [])

    def _read(self, failure: Failure, path: str) -> list[Any]:
        if path not in self._sources:
            text = text_or_empty(path) if os.path.isfile(path) and os.path.getsize(path) < _SOURCE_BYTES else ""
            self._sources[path] = text, len(_SKIP_IN_SOURCE.findall(text))
        text, skips = self._sources[path]
        return [path, re.search(rf"{re.escape(_title_of(failure))}(?!\w)", text) is not None, skips]


def _title_of(failure: Failure) -> str:
    """Without its suites and its parameters."""
    return _SEGMENTS.split(failure.key.partition("[")[0])[-1].partition("/")[0]


def trials_in(reading: Reading, argv: list[str], folder: str) -> dict[str, Trial]:
    runners = [] if reading.is_content else [one for one in reading.tools.handlers if one.kind == "test"]
    return {one.name: Trial(reading, one, argv, folder, bool(reading.failures)) for one in runners}
