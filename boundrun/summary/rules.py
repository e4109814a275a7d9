"""The vocabulary in which a handler says what its tool's lines mean. docs/handlers.md explains each field.

Every pattern is a regular expression that is tried at the start of one line, after colour and prefixes are off.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Literal, Protocol

Match = re.Match[str]
Share = Literal["all", "some", "none"]
Test = Callable[[str], Match | None]


class Handlers(Protocol):
    """Where the engine gets its rules."""

    generic: Handler  # for any tool: stack frames, and which of them are a library's

    def candidates(self, sample: str) -> Sequence[Handler]:
        """The handlers that may fit this text, the narrowest first."""

    def is_asked_for(self, handler: Handler) -> bool:
        """Whether the user or the command line says that this tool ran, so that no signature is needed."""

    def share_of(self, handlers: Sequence[Handler]) -> Share:
        """How much of the output is theirs, by the command line. A pipe's `tail` has none of its own."""


KINDS = ("test", "lint", "build", "install", "crash", "content", "runner", "ci")
# Folders on Windows often have spaces in their names.
ON_A_DRIVE = r"""[A-Za-z]:[/\\](?:[^:"<>|*?]{0,260}[/\\])?"""
_UP_TO_A_COLON = re.compile(r"\[\^(?:\\s)?:(?:\\.|[^\]\\]){0,40}\][+*]")
SEVERITIES = ("error", "warning", "change", "content", "noise")


def any_of(*patterns: str) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)


class Block:
    """One kind of stretch in a tool's output: a failure, a warning, a change, a piece of content, or noise."""

    def __init__(
        self,
        start: str,
        *,
        severity: str = "error",
        then: str = "",
        after: str = "",
        until: str = "",
        body: str = "",
        end: str = "",
        last: str = "",
        opens: str = "",
        under: str = "",
        home: str = "",
        scope: str = "",
        verdict: str = "",
        headline: str = "",
        location: str = "",
        detail: str = "",
        minor: str = "",
        output: str = "",
        secondary: str = "",
        lesser: str = "",
        part: str = "",
        innermost_last: bool = False,
        mention: bool = False,
        shared: bool = False,
    ) -> None:
        self.start = start  # its heading. Groups: name, parent, file, line, rule, message, severity
        self.severity = severity  # unless the `severity` group says otherwise
        self.then = then  # the next line has to match this; its groups count too
        self.after = after  # the rule holds only after such a line
        self.until = until  # and up to such a line
        self.body = body  # lines that continue it. With no body, end or last: those indented deeper
        self.end = end  # the first line that is no longer part of it
        self.last = last  # its own last line
        self.opens = opens  # where it begins, for tools that name the failure after its evidence
        self.under = under  # a line further up that it stands under, such as its file's name
        self.home = home  # its line that says in which file the test is. Group: file
        self.scope = scope  # its lines above the heading that hold the titles of its suites. Group: name
        self.verdict = verdict  # a later line that says whether the test failed. Groups: name, failed, passed
        self.headline = headline  # lines that say what went wrong
        self.location = location  # lines that say where
        self.detail = detail  # other evidence
        self.minor = minor  # lines that are seldom needed
        self.output = output  # from here on, what the test itself printed
        self.secondary = secondary  # headings of content that matters less, such as a lock file's diff
        self.lesser = lesser  # and of content that stands between the two, such as a test's or a changelog's
        self.part = part  # the start of a stretch of a diff that is shown whole or not at all
        self.innermost_last = innermost_last  # the order of its stack frames
        self.mention = mention  # it only names a failure that an earlier rule may have found in full
        self.shared = shared  # headings that follow each other share the report under the last


class Handler:
    def __init__(
        self,
        name: str,
        kind: str,
        *,
        signature: str = "",
        command: str = "",
        prefix: str = "",
        label: str = "",
        noise: str = "",
        totals: str = "",
        roll: str = "",
        tried: str = "",
        keep: str = "",
        stopped: str = "",
        answer: str = "",
        frame: str = "",
        library: str = "",
        step: str = "",
        ended: str = "",
        failed: str = "",
        nesting: str = "",
        blocks: Sequence[Block] = (),
    ) -> None:
        self.name = name
        self.kind = kind
        self.signature = signature  # a line that only this tool prints
        self.command = command  # a command line that is enough to recognise it
        self.prefix = prefix  # what it puts before other tools' lines, and is left out. Group `text`: all that stays
        self.label = label  # the same, but shown. Group `stream` tells interleaved outputs apart
        self.noise = noise  # lines that say nothing
        self.totals = totals  # its counts, which also say that it ran to its end. Group: suite
        self.roll = roll  # it says of one test that it passed, in words that are its own
        self.tried = tried  # it says that it ran the tests of a file. Group: file
        self.keep = keep  # what it made or changed
        self.stopped = stopped  # it gave up early, so a failure that is absent may only not have been reached
        self.answer = answer  # a line that shows that the whole output is what was asked for
        self.frame = frame  # stack frames that give no file and line
        self.library = library  # stack frames that are not the project's own
        self.step = step  # the start of a step that it runs. Group: name
        self.ended = ended  # where the steps end, if the report of a failure comes only after a clean-up
        self.failed = failed  # it reports that the step, or something that it ran, failed. Group: name
        self.nesting = nesting  # the indentation of a tree
        self.blocks = blocks

    def test(self, pattern: str) -> Test:
        """The pattern as a function of a line. An empty pattern matches nothing.

        A path is usually written as "anything up to a colon". It may then begin with a drive and its folders.
        """
        return re.compile(_UP_TO_A_COLON.sub(_with_drive, pattern)).match if pattern else _never


def _with_drive(path: Match) -> str:
    return f"(?:{ON_A_DRIVE})?{path[0]}"


def _never(_: str) -> None:
    return None
