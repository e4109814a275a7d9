"""A run's single failures, in a form that stays the same when only incidental things move."""

from __future__ import annotations

import re
import zlib
from bisect import bisect_left

from boundrun.base.text import fit
from boundrun.summary.find.causes import headline_of, statement
from boundrun.summary.incidental import WORDS_COUNT, masked
from boundrun.summary.lexicon import states_a_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.summary.find.blocks import Finding
    from boundrun.summary.find.reading import Reading

GENERIC = "generic"
_LABEL_BYTES, _KEY_CHARS = 160, 400
_LAST_WORDS, _ODD_LINES = 3, 200
_UNPARSED = re.compile(r"(?i)syntax|\bpars(?:e|ing)\b")
# How a tool that no handler knows names a failing test.
_VERDICT = re.compile(r"\W{0,4}(?:FAIL(?:ED)?\b(?!:? *\d)|fail\)|not ok\b|[✗✘✕✖×❌⨯])\W*\w")
_NUMBER = re.compile(r"(?<![\w\[.-])-?\d+(?:\.\d+)?")  # that is no part of a name


class Failure:
    def __init__(self, **fields: Any) -> None:
        self.tool = self.file = self.suite = ""
        self.key = ""  # what makes it the same failure: a test's id, or a rule
        self.label = self.headline = ""
        self.detail = 0  # a checksum of what it says, values included
        self.is_test = False  # then it is the project's, whatever command ran it, and has the fields below
        self.run = self.folder = ""  # where it last failed
        self.trials: list[list[Any]] = []  # of the runs in which it failed: the selection, tests run, tests skipped
        self.source: list[Any] = []  # as it was then: its file, whether its name stood there, and how many skips did
        vars(self).update(fields)

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.tool, self.suite or self.file, self.key

    @property
    def hides_others(self) -> bool:
        """A file that does not parse is not checked for anything else."""
        return bool(self.file and _UNPARSED.search(f"{self.key} {self.headline}"))


def failures_in(reading: Reading, with_suite: bool = False) -> dict[Failure, Finding | None]:
    """What handlers call a failure. Failing that, and if the command failed, the generic rules' alarms."""
    if reading.is_content and not reading.exit:
        return {}
    known = [one for one in reading.failures if reading.exit or one.handler.kind in ("test", "lint")]
    # Where a tool names its failures in one place and explains them in another, the names are what counts.
    naming = {one.handler for one in known if one.name and one.rule.mention}
    tests = [one for one in known if one.handler.kind == "test" and one.name]
    parents = {(test.suite, test.name[: slash.start()]) for test in tests for slash in re.finditer("/", test.name)}
    known = [one for one in known if one.name or one.handler not in naming]
    known = [one for one in known if not (one.rule.mention and (one.suite, one.name) in parents)]
    if known or reading.exit == 0:
        return {_failure(one, reading, with_suite): one for one in known}
    return _guessed(reading) or {_unexplained(reading): None}


def _failure(finding: Finding, reading: Reading, with_suite: bool) -> Failure:
    texts, is_test = reading.lines.texts, finding.handler.kind == "test" and bool(finding.name)
    said = statement(finding, texts)
    headline = headline_of(finding, texts) if finding.name else said.split("\n")[-finding.rule.innermost_last].strip()
    if finding.name:
        file, key = finding.home, masked(finding.name)
        label = f"{finding.suite} {finding.name}".lstrip() if with_suite else finding.name
    else:
        file, key = finding.home or finding.file, finding.code or masked(headline, WORDS_COUNT)
        label = f"{file.rpartition('/')[2] if file.startswith('/') else file} {finding.code or headline}".lstrip()
    return Failure(
        tool=finding.handler.name,
        file=file,
        suite=finding.suite,
        key=key[:_KEY_CHARS],
        label=fit(label, _LABEL_BYTES),
        headline=fit(headline, _LABEL_BYTES),
        detail=_checksum([said, *(texts[index] for index in finding.values)]),
        is_test=is_test,
    )


def _guessed(reading: Reading) -> dict[Failure, Finding | None]:
    """One failure has several alarming lines. Those that name a test lead, and else those under no other."""
    texts = reading.lines.texts
    alarms = [alarm for alarm in reading.alarms if reading.in_failed_step[alarm.heading]]
    inner = {index for alarm in alarms for index in alarm.indexes[1:]}
    leaders = [alarm for alarm in alarms if _VERDICT.match(texts[alarm.heading])]
    leaders = leaders or [alarm for alarm in alarms if alarm.heading not in inner]
    headings = [leader.heading for leader in leaders]
    is_named_last = bool(alarms) and alarms[0] is not leaders[0]
    said: dict[int, list[str]] = {}
    for alarm in alarms:
        at = bisect_left(headings, alarm.heading)
        at -= at == len(headings) or not (is_named_last or headings[at] == alarm.heading)
        near = range(alarm.heading, min(alarm.heading + 2 * _LAST_WORDS, *headings[at + 1 : at + 2], len(texts)))
        values = (index for index in near if states_a_value(texts[index]))
        said.setdefault(at, []).extend(texts[index] for index in (*alarm.indexes, *values))
    found: dict[str, tuple[Failure, Finding]] = {}
    for at, leader in enumerate(leaders):
        line = texts[leader.heading].strip()
        key, label = _NUMBER.sub("#", masked(line))[:_KEY_CHARS], fit(line, _LABEL_BYTES)
        failure = Failure(tool=GENERIC, key=key, label=label, headline=label, detail=_checksum(said[at]))
        found.setdefault(masked(line) if _VERDICT.match(line) else str(at), (failure, leader))  # a closing list repeats
    return dict(found.values())


def _unexplained(reading: Reading) -> Failure:
    """With nothing else to go by, a failure is its status, its odd lines and its last words."""
    loose, label = reading.loose, f"exit {reading.exit}"
    last = [text for text in reading.lines.texts[-_ODD_LINES:] if text][-_LAST_WORDS:]
    odd = [text for text, size in zip(loose.texts, loose.shapes.sizes, strict=True) if size == 1][:_ODD_LINES]
    headline = fit("".join(last[-1:]), _LABEL_BYTES)
    return Failure(tool=GENERIC, key=label, label=label, headline=headline, detail=_checksum([*odd, *last]))


def _checksum(texts: list[str]) -> int:
    return zlib.crc32("\n".join(masked(line) for text in texts for line in text.split("\n")).encode(errors="replace"))
