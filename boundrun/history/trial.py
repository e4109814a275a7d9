"""What one run shows of tests that failed before: whether it tried each, and whether that one passed."""

from __future__ import annotations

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
    r"(?i)\b(\d+) (?:tests? )?(?:pass(?:ed|ing)?|fail(?:ed|ing)?|examples?|specs?|runs)\b"
    r"|(?:\bRan|Tests run:|^\W*(?:pass|fail)) +(\d+)\b"
)
_SKIPPED = re.compile(
    r"(?i)\b(\d+) (?:tests? )?(?:skip(?:ped|s)?|ignored|pending|xfailed|todo|known)\b"
    r"|\b(?:skip(?:ped)?|expected failures|todo|incomplete)[=: ]+(\d+)\b"
)
_SAYS_SKIPPED = re.compile(r"(?i)^\s*[○↓]|\b(?:skip(?:ped)?|ignored|xfail|todo)\b|^\s*=== RUN|\[ *RUN *\]")
_SKIP_IN_SOURCE = re.compile(
    r"(?i)skip|xfail|expectedFailure|ignore\b|\.todo\b|@Disabled|\bx(?:it|describe|test)\(|\.only\("
)
_SEGMENTS = re.compile(r"::| › | > |#")
_TITLE = re.compile(r"\W*(.*?)(?: \(?[\d.]+ ?m?s\)?)?")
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
        is_listed_in_full = 0 < self.ran <= len(self._roll) or bool(self._suite_of and self._roll)
        if not self.is_concluded or is_listed_in_full or (failure.suite and failure.suite not in self.suites):
            return False
        if failure.source and (self.is_gone(failure) or self._read(failure, failure.source[0])[2] > failure.source[2]):
            return False
        same = [trial for trial in failure.trials if trial[0] == self.selection.key]
        if same and not self.selection.is_of_failed:
            return bool(self.ran >= same[0][1] and self.skipped <= same[0][2])
        has_no_new_skip = not self.skipped or any(trial[1:] == [self.ran, self.skipped] for trial in failure.trials)
        return (has_no_new_skip or bool(failure.source)) and self._covers(failure, known)

    def _covers(self, failure: Failure, known: int) -> bool:
        selection, file = self.selection, self._file_of(failure)
        if (self._files and file and file not in self._files) or not (self.ran or self.suites):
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
        names = (failure.key, title, _SEGMENTS.split(failure.key)[-1], failure.key.partition("/")[0])
        if selection.names and not any(name.strip("^$") in names for name in selection.names):
            return False
        if selection.paths:
            return bool(failure.suite) or any(
                f"{own_id}/".startswith((f"{path}/", f"{path}::", f"{path}[")) for path in selection.paths
            )
        is_below = f"{failure.folder}/".startswith(f"{selection.folder}/")
        return bool(selection.names or failure.suite or file in self._files) or (
            is_below and self.ran >= min((trial[1] for trial in failure.trials), default=0)
        )

    def _outcome_of(self, failure: Failure) -> bool | None:
        """By a line that names it. None if there is none."""
        texts, parts = self._reading.lines.texts, _SEGMENTS.split(failure.key)
        named = re.compile(rf"(?<![\w./:-]){re.escape(failure.key)}(?![\w\[/.:-])")
        found = [index for index in self._roll if failure.key in texts[index] and named.search(texts[index])]
        if not found and len(parts) > 1 and (not self._files or self._file_of(failure) in self._files):
            found = [index for index in self._titles.get(parts[-1], ()) if self._is_under(index, parts[-2])]
        found = [index for index in found if self._suite_of.get(index, "") == failure.suite]
        outcomes = [
            _SAYS_SKIPPED.search(texts[index].replace(parts[-1], ""))
            for index in found
            if "RUN" not in texts[index][:12]
        ]
        return not any(outcomes) if outcomes else None

    def _is_under(self, index: int, title: str) -> bool:
        texts = self._reading.lines.texts
        depth = len(texts[index]) - len(texts[index].lstrip())
        above = (text for text in reversed(texts[:index]) if text.strip() and len(text) - len(text.lstrip()) < depth)
        return next(above, "").strip() == title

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
    def _titles(self) -> dict[str, list[int]]:
        titles: dict[str, list[int]] = {}
        for index in self._roll:
            if title := _TITLE.fullmatch(self._reading.lines.texts[index]):
                titles.setdefault(title[1].removeprefix("skipped "), []).append(index)
        return titles

    @cached_property
    def _files(self) -> set[str]:
        """Those of which the tool says that it ran their tests."""
        tried, lines = self._handler.test(self._handler.tried), self._reading.lines
        names = (groups_of(tried(lines.texts[index])).get("file", "") for index in lines.where(tried))
        return {os.path.normpath(os.path.join(self.selection.folder, name)) for name in names if name}

    def _file_of(self, failure: Failure) -> str:
        if failure.source:
            return str(failure.source[0])
        name = (
            failure.key.partition("::")[0]
            if "." in failure.key.partition("::")[0] and "::" in failure.key
            else failure.file
        )
        return name and os.path.normpath(os.path.join(failure.folder or self.selection.folder, name))

    def _source_of(self, failure: Failure) -> list[Any]:
        """A package's name may end in its folder's."""
        file, folders = self._file_of(failure), failure.suite.split("/")
        inside = (os.path.join(self.selection.folder, *folders[start:], failure.file) for start in range(len(folders)))
        path = next(filter(os.path.isfile, (file, *inside)), None)
        return self._read(failure, path) if path else []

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
