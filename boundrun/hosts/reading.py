"""What the readers of whole transcripts share: a file's rows, the part that was asked for, and results."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from boundrun.hosts.conversation import Damage, Text, Thread, ToolResult
from boundrun.hosts.results import encodable, measured
from boundrun.hosts.results import label as label
from boundrun.hosts.rows import Added, ToolCall, ToolOutput, parse, time_of

Summarise = Callable[[ToolResult, str], int | None]

_PROGRESS_BYTES = 1 << 20
_MOST_UNKNOWN_TYPES = 50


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
    bytes_done: int = 0

    def rows(self, source: Source, known: frozenset[str]) -> Iterator[tuple[dict[str, Any], float]]:
        """Each row of a known type, with its time or else the time of the row before."""
        damage, time = Damage(source.path), source.started
        done = reported = 0
        try:
            with open(source.path, "rb", buffering=1 << 18) as file:
                for line in file:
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
                        _note_unknown(kind, damage)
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


def _note_unknown(kind: object, damage: Damage) -> None:
    name = label(kind) if isinstance(kind, str) and kind else "(no type)"
    if name not in damage.unknown_rows and len(damage.unknown_rows) >= _MOST_UNKNOWN_TYPES:
        name = "(others)"
    damage.unknown_rows[name] = damage.unknown_rows.get(name, 0) + 1
