"""Follows a growing transcript: each look reads only what is new, and of that only the current context."""

from __future__ import annotations

import os
import stat
from types import SimpleNamespace

from boundrun.audit.waste import Tally, tokens_of
from boundrun.base import system
from boundrun.hosts.results import label, measured
from boundrun.hosts.rows import ToolCall, parse, string, time_of
from boundrun.store.gauges import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, BinaryIO

    from boundrun.hosts.host import Host
    from boundrun.hosts.rows import Row, ToolOutput

_BLOCK_BYTES = 1 << 20
_SAMPLE_BYTES = 4096
_NOT_ASKED: list[Any] = ["unknown", "other", digest(""), ""]


class Follower:
    """What the rows up to `offset` say about the main agent's context."""

    def __init__(self, host: Host, saved: dict[str, Any] | None = None) -> None:
        self._rows, self._new_replies = host.module("rows"), host.module("replies").Replies
        self._start()
        if saved:
            vars(self.tally).update(saved["tally"])
            vars(self.replies).update(saved.get("replies", {}))
            vars(self).update(saved, tally=self.tally, replies=self.replies, seen=dict.fromkeys(saved["seen"].split()))

    def saved(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return {**plain, "tally": vars(self.tally), "replies": vars(self.replies), "seen": " ".join(self.seen)}

    def _start(self) -> None:
        self.offset, self.fingerprint = 0, ""
        self.compactions: list[str] = []
        self.compacted_at, self.compacted_stamp = 0.0, ""
        self.seen: dict[str, None] = {}  # calls and results, which a transcript may repeat
        self.asked: dict[str, list[Any]] = {}  # tool calls that await their result
        self.replies = self._new_replies()
        self._start_context()

    def _start_context(self) -> None:
        self.tally = Tally()
        self.last_call = ""
        self.prompt_tokens = self.output_tokens = self.unsent_tokens = 0
        self.summed_tokens = 0  # what the host takes for the last prompt: all of that call's prompts, added up

    @property
    def quality(self) -> int:
        return self.tally.quality(self.prompt_tokens + self.output_tokens, self.unsent_tokens)

    def catch_up(self, path: str) -> bool:
        """Returns whether there is a transcript to read."""
        try:
            if not stat.S_ISREG(os.stat(path).st_mode):  # opening a pipe would wait
                return False
            with open(path, "rb") as file:
                if self._fingerprint(file) != self.fingerprint:
                    self._start()
                end = os.fstat(file.fileno()).st_size
                self._skip_compacted(file, end)
                self._read_rows(file, end)
                self.fingerprint = self._fingerprint(file)
        except (OSError, ValueError):
            return False
        return True

    def _fingerprint(self, file: BinaryIO) -> str:
        """The file's identity, and both ends of what was read. It changes if the file shrinks or is replaced."""
        fd, size = file.fileno(), min(self.offset, _SAMPLE_BYTES)
        ends = system.read_at(fd, size, 0) + system.read_at(fd, size, self.offset - size)
        return f"{os.fstat(fd).st_ino} {digest(ends)}"

    def _blocks(self, file: BinaryIO, end: int) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines from the offset on, each with its place. Only the file's last line can be torn."""
        at = file.seek(self.offset)
        while at < end and (block := file.read(min(_BLOCK_BYTES, end - at))):
            if not block.endswith(b"\n"):
                block += file.readline(end - at - len(block))
            yield at, block
            at += len(block)

    def _skip_compacted(self, file: BinaryIO, end: int) -> None:
        """Counts compactions by a search for bytes, and moves the offset past the last."""
        last = None
        for at, block in self._blocks(file, end):
            stop = 0
            while (found := block.find(self._rows.COMPACTION_CUE, stop)) >= 0:
                stop = block.find(b"\n", found) + 1 or len(block)
                row = parse(block[block.rfind(b"\n", 0, found) + 1 : stop]) or {}
                if self._rows.compaction(row) is None or self._rows.is_subagents(row):
                    continue
                name = digest(self._rows.id_of(row) or str(at + found))
                if name not in self.compactions:
                    self.compactions.append(name)
                    last = row, at + stop
        if last:
            row, boundary = last
            # The rows just before it are read for their ids, since later rows may continue or repeat them.
            self.offset, self.seen, self.asked, self.compacted_stamp = max(0, boundary - _BLOCK_BYTES), {}, {}, ""
            self._read_rows(file, boundary)
            self.compacted_at, self.compacted_stamp = time_of(row), string(row.get("timestamp"))[:40]
            self._start_context()

    def _read_rows(self, file: BinaryIO, end: int) -> None:
        for at, block in self._blocks(file, end):
            lines = block.split(b"\n")
            torn = lines.pop() if parse(lines[-1] or b"{}") is None else b""
            for line in lines:
                if any(map(line.__contains__, self._rows.CUES)) and (row := parse(line)):
                    self._take(row)
            self.offset = at + len(block) - len(torn)

    def _take(self, row: Row) -> None:
        is_copy_from_before = "" < string(row.get("timestamp")) < self.compacted_stamp
        if self._rows.is_subagents(row) or is_copy_from_before:
            return
        if reply := self._rows.reply(row):
            key, own = self.replies.names_of(reply, row)
            if self._is_new(key):
                self.last_call, self.unsent_tokens = digest(key), 0
            self.seen[digest(own)] = None
            if digest(key) == self.last_call:
                self.prompt_tokens, self.output_tokens = sum(reply.steps[-1][:-1]), reply.steps[-1][-1]
                self.summed_tokens = sum(reply.total[:-1])
        for call in self._rows.tool_calls(row):
            self.asked[digest(call.id)] = [label(call.name), call.kind, digest(label(call.target)), label(call.part)]
        if outputs := self._rows.tool_outputs(row):
            # A result that comes before the first call after a compaction belongs to the context before it.
            counts = self._is_new(self._rows.id_of(row)) and (self.last_call or not self.compactions)
            for output in outputs:
                name, kind, target, part = self.asked.pop(digest(output.id), _NOT_ASKED)
                self.replies.results += 1
                if counts:
                    self._add(ToolCall(output.id, name, {}, kind, target, part), output)
        self.replies.prompts += bool(self._rows.prompt(row))
        for added in self._rows.added(row):
            if added.origin == "hook" and self._is_new(self._rows.id_of(row)):
                added.name = digest(label(added.name))
                self._add(*added.as_result())

    def _add(self, call: ToolCall, output: ToolOutput) -> None:
        result = SimpleNamespace(**measured(call, output))
        self.tally.add(result)
        self.unsent_tokens += tokens_of(result)

    def _is_new(self, key: str) -> bool:
        name = digest(key)
        if key and name in self.seen:
            return False
        self.seen[name] = None
        return True
