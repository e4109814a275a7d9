"""What a conversation has worked on, in terms that all hosts share. Each host's reader fills it from its transcript."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from boundrun.brief import quotes
from boundrun.brief.commands import files_read, key_of

LARGE_BYTES = 8000
_MOST_SPANS = 40
# These print another run's failure, which is not theirs.
_LOOKS = tuple(f"boundrun {name} " for name in ("show", "diff", "list", "brief", "read", "handlers"))
_HUNK = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)(,0)?")

Span = tuple[int, int]  # the first and the last line


@dataclass
class FileInWork:
    edited_at: float | None = None
    edits: list[Span] = field(default_factory=list)  # in the file as it is after the last of them
    reads: list[Span] = field(default_factory=list)
    read_whole: bool = False

    def take_diff(self, diff: str) -> None:
        """Notes the lines that a unified diff changes, and moves the earlier ones along."""
        for at, removed, added in _changes(diff):
            for spans in (self.edits, self.reads):
                spans[:] = [_moved(span, at, removed, added) for span in spans]
            self.edits = [*self.edits[-_MOST_SPANS:], (at, at + added - 1) if added else (max(at - 1, 1),) * 2]


@dataclass
class Ran:
    """A command's last run."""

    command: str
    folder: str
    began: float
    exit: int | None  # None: the host does not say
    output: str = ""
    run: str = ""  # its id in the store
    is_judged: bool = False  # the fields below are filled in, and the output is dropped
    failed: bool = False
    is_check: bool = False  # tests, a build or lint
    cause: str = ""


@dataclass
class Work:
    """Each collection has its newest entry last."""

    began: float = 0
    files: dict[str, FileInWork] = field(default_factory=dict)
    commands: dict[str, Ran] = field(default_factory=dict)
    large: dict[str, int] = field(default_factory=dict)  # results by what was asked, with their bytes
    requests: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    todos: dict[str, str] = field(default_factory=dict)  # the open ones, by the host's id

    def read(self, path: str, span: Span | None) -> None:
        file = self._file(path)
        if span:
            file.reads = [*file.reads[-_MOST_SPANS:], span]
        else:
            file.read_whole = True

    def edited(self, path: str, when: float, diff: str) -> None:
        file = self._file(path)
        file.edited_at = when
        file.take_diff(diff)

    def ran(self, command: str, folder: str, began: float, exit: int | None, output: str) -> None:
        reads = [] if exit else files_read(command, folder, output)
        for path, span in reads:
            self.read(path, span)
        if not reads:
            self.saw(command, output)
        if not (key := key_of(command, folder)).startswith(_LOOKS):
            self.commands.pop(key, None)
            self.commands[key] = Ran(command, folder, began, exit, output)

    def saw(self, asked: str, result: str) -> None:
        if len(result) > LARGE_BYTES:
            self.large.pop(asked := quotes.one_line(asked), None)
            self.large[asked] = len(result.encode(errors="replace"))

    def asked(self, prompt: str) -> None:
        if request := quotes.request_in(prompt):
            self.requests = _newest(self.requests, [request])
            self.decisions = _newest(self.decisions, quotes.decisions_in(prompt))

    def planned(self, items: Iterable[tuple[str, str]]) -> None:
        """A whole list, as each item's text and status."""
        self.todos = {}
        for place, (text, status) in enumerate(items):
            self.todo(f"#{place}", text, status)

    def todo(self, id: str, text: str, status: str) -> None:
        if status in ("completed", "cancelled", "deleted"):
            self.todos.pop(id, None)
        elif text:
            self.todos[id] = quotes.one_line(text)

    def _file(self, path: str) -> FileInWork:
        path = os.path.normpath(path)
        self.files[path] = self.files.pop(path, FileInWork())
        return self.files[path]


def work_from(data: dict[str, Any]) -> Work:
    """The reverse of `dataclasses.asdict`."""
    files = {path: FileInWork(**fields) for path, fields in data["files"].items()}
    commands = {key: Ran(**fields) for key, fields in data["commands"].items()}
    return Work(**{**data, "files": files, "commands": commands})


def _newest(earlier: list[str], new: list[str]) -> list[str]:
    return [*(text for text in earlier if text not in new), *new][-20:]


def _changes(diff: str) -> list[list[int]]:
    """Each run of changed lines: where it starts in the new file, and how many it removes and adds."""
    changes: list[list[int]] = []
    at, in_run = 0, False
    for line in diff.split("\n"):
        if hunk := _HUNK.match(line):
            at, in_run = int(hunk[1][:9]) + bool(hunk[2]), False
        elif at and line.startswith(("-", "+")):
            if not in_run:
                changes.append([at, 0, 0])
            changes[-1][1 if line[0] == "-" else 2] += 1
            at, in_run = at + (line[0] == "+"), True
        elif at and not line.startswith("\\"):
            at, in_run = at + 1, False
    return changes


def _moved(span: Span, at: int, removed: int, added: int) -> Span:
    first, last = (
        line + added - removed if line >= at + removed else min(line, max(at + added - 1, at - 1, 1)) for line in span
    )
    return first, last
