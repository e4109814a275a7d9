"""Notes on stderr while a long command runs."""

from __future__ import annotations

import os

from boundrun.base import system
from boundrun.base.errors import reason
from boundrun.base.files import write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.runner.ending import OpenRun

_NEVER = float("inf")
_LOOK_BYTES = 1 << 16
_NOTE_BYTES = 240
_ERASE = b"\r\x1b[K"


class Progress:
    """Ever rarer notes, within a quarter of the budget. On a terminal each replaces the last."""

    def __init__(self, run: OpenRun, enabled: bool) -> None:
        run.fit_the_cut()
        self._record, self._settings, self._sink, self._enabled = run.record, run.settings, run.sink, enabled
        self._notes: list[str] = []
        self._spent = 0
        self._reported = 0
        self._live = False

    def on_time(self, seconds: float) -> float:
        if not self._enabled:
            return _NEVER
        try:
            return self._report(seconds)
        except Exception as error:  # the command must not lose its drain over a note
            self._notes.append(f"progress notes were stopped ({reason(error)})")
            return _NEVER

    def _report(self, seconds: float) -> float:
        from boundrun.capture import is_prompting

        if system.is_terminal(2) and is_prompting(2):  # the live line would erase the question
            return seconds + 1
        self._live = system.is_terminal(2)
        room = self._settings.budget_bytes // 4 - self._spent - 2 * len(_ERASE)
        if self._live:
            room = min(room, (os.get_terminal_size(2).columns or 80) - 1)
        note = self._note(seconds, min(room, _NOTE_BYTES))
        if not note:
            return _NEVER
        self._write(_ERASE + note if self._live else note + b"\n")
        return seconds * (1.4 if self._live else 2.5)

    def finish(self) -> tuple[list[str], int]:
        """Returns the notes for the summary, and the bytes that were printed."""
        if self._live:
            self._write(_ERASE)
        return self._notes, self._spent

    def _note(self, seconds: float, room: int) -> bytes:
        from boundrun.base.text import fit
        from boundrun.base.words import duration
        from boundrun.runner.latest import latest_news

        run_id, unread = self._record.id, self._sink.seen - self._reported
        self._reported = self._sink.seen
        lead = f"[boundrun] {duration(round(seconds))}: "
        way = f" (boundrun show {run_id} --tail)" if run_id else ""
        room -= len(lead) + len(way)
        if room < 20:
            return b""
        news = latest_news(self._fresh_lines(unread)) if unread else ""
        quiet = "no new output" if self._sink.seen else "no output yet"
        return (lead + fit(news or quiet, room) + way).encode()

    def _fresh_lines(self, unread: int) -> list[str]:
        """From the start of a line: the rest of a credential would not be known for one."""
        from boundrun.base.clean import clean_lines

        data = self._sink.last(_LOOK_BYTES)
        start = data.rfind(b"\n", 0, max(0, len(data) - unread)) + 1
        if not start and len(data) < self._sink.seen:
            start = data.find(b"\n", 0, -1) + 1
        return clean_lines(data[start:], self._settings.redact, data[:start])

    def _write(self, data: bytes) -> None:
        self._spent += len(data)
        try:
            write_all(2, data)
        except OSError:
            self._enabled = False
