"""What the readers of whole transcripts share: a file's rows, the part that was asked for, and results."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from boundrun.hosts.compressed import lines_of
from boundrun.hosts.conversation import Damage, Text, Thread, ToolResult
from boundrun.hosts.results import encodable, measured
from boundrun.hosts.results import label as label
from boundrun.hosts.rows import Added, Row, ToolCall, ToolOutput, parse, time_of

Summarise = Callable[[ToolResult, str], int | None]
Examine = Callable[[ToolResult, str, ToolOutput], None]  # with the whole command

_PROGRESS_BYTES = 1 << 20
_MOST_UNKNOWN_TYPES = 50
_COUNTS = ("usage", "Usage", "put_tokens", "putTokens")  # how their keys end


@dataclass(frozen=True)
class Source:
    """A transcript, and what its first rows say."""

    path: str
    host: str
    size: int
    started: float
    first_row: dict[str, str]  # as its host's `first_fields` gives it


@dataclass(frozen=True)
class Request:
    since: float | None
    until: float | None
    project: str | None
    summarise: Summarise | None
    examine: Examine | None = None

    def covers(self, time: float) -> bool:
        return (self.since is None or time >= self.since) and (self.until is None or time < self.until)

    def wants(self, folder: str) -> bool:
        """Whether `folder` is in the project, which is given by its path or its folder's name."""
        if self.project is None:
            return True
        path = os.path.abspath(os.path.expanduser(self.project))
        roots = tuple(os.path.join(root, "") for root in (path, os.path.realpath(path)))
        return os.path.join(folder, "").startswith(roots) or os.path.basename(folder) == self.project

    def result(self, at: int, call: ToolCall | None, output: ToolOutput) -> ToolResult:
        result = ToolResult(at, **measured(call, output))
        if result.kind == "shell" and self.summarise:
            result.summary_bytes = self.summarise(result, encodable(output.bare))
        if call and result.kind == "shell" and self.examine:
            self.examine(result, call.target, output)
        return result

    def add(self, thread: Thread, added: Added) -> None:
        at = len(thread.calls)
        if added.origin == "hook":
            thread.results.append(result := self.result(at, *added.as_result()))
            result.follows_compaction = bool(thread.compactions) and thread.compactions[-1].at == at
        else:
            thread.texts.append(Text(at, added.origin, len(added.text.encode(errors="replace")), added.unsized))


@dataclass
class Lines:
    """Reads files one line at a time, noting damage and progress."""

    bytes_in_all: int
    on_progress: Callable[[int, int], None] | None
    damage: list[Damage] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # rows of unknown types that say nothing of tokens
    bytes_done: int = 0

    def rows(self, source: Source, known: frozenset[str]) -> Iterator[tuple[dict[str, Any], float]]:
        """Each row of a known type, with its time or else the time of the row before."""
        damage, time = Damage(source.path), source.started
        done = reported = 0
        try:
            for line in lines_of(source.path):
                done += len(line)
                if done - reported >= _PROGRESS_BYTES:
                    reported = done
                    self._report(min(done, source.size))
                row = parse(line)
                if row is None:
                    _note_bad(line, damage)
                elif isinstance(kind := row.get("type"), str) and kind in known:
                    time = time_of(row) or time
                    yield row, time
                else:
                    _note_unknown(kind, damage.unknown_rows if _may_count(row) else self.skipped)
        except OSError as error:
            damage.error = error.strerror or str(error)
        self._report(source.size)
        self.bytes_done += source.size
        if damage != Damage(source.path):
            self.damage.append(damage)

    def _report(self, done_in_file: int) -> None:
        if self.on_progress:
            self.on_progress(self.bytes_done + done_in_file, self.bytes_in_all)


def _note_bad(line: bytes, damage: Damage) -> None:
    if not line.removeprefix(b"\xef\xbb\xbf").strip():
        return
    if line.endswith(b"\n"):
        damage.bad_lines += 1
    else:
        damage.torn_last_line = True


def _may_count(row: Row) -> bool:
    """Whether a row of an unknown type looks as if it held tokens or a message to the model."""
    holders = (row, *(value for value in row.values() if isinstance(value, dict)))
    return any("role" in holder or any(key.endswith(_COUNTS) for key in holder) for holder in holders)


def _note_unknown(kind: object, counts: dict[str, int]) -> None:
    name = label(kind) if isinstance(kind, str) and kind else "(no type)"
    if name not in counts and len(counts) >= _MOST_UNKNOWN_TYPES:
        name = "(others)"
    counts[name] = counts.get(name, 0) + 1
