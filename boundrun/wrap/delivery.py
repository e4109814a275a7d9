"""Gets a wrapped command's output to the host: as it is, or as its summary, and never as both."""

from __future__ import annotations

import os
import stat

from boundrun.base.files import write_all
from boundrun.runner.progress import Progress
from boundrun.summary.plain import SHORT_BYTES
from boundrun.wrap.recognise import TOOL_KINDS, asks_for_content

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from boundrun.runner.ending import OpenRun

_NEVER = float("inf")
_HOLD_S = 5.0
_DRIP_S = 0.5
_LOOK_BYTES = 1 << 18


class Delivery:
    """To a file, output flows at once and is taken back if a summary replaces it.

    A pipe cannot take anything back, so there output is held. Of a command that lasts, what is short or unknown
    flows after all, since it may be a server or a question; a tool's output gets progress notes.
    """

    def __init__(self, run: OpenRun, may_hold: bool, feeds_a_program: Callable[[], bool]) -> None:
        self._run, self._sink, self._feeds_a_program = run, run.sink, feeds_a_program
        self._sent = 0
        self._progress: Progress | None = None
        status = os.fstat(1)
        self._file_start = status.st_size if stat.S_ISREG(status.st_mode) else None
        self._is_flowing = self._file_start is not None or not may_hold
        if self._is_flowing:
            run.sink.copy_to(self)

    def write(self, data: bytes) -> None:
        self._sent += len(data)
        try:
            write_all(1, data)
        except OSError:  # the host has stopped listening; the log still takes it
            pass

    def finish(self) -> None:
        """Nothing is held back while output flows."""

    def on_time(self, seconds: float) -> float:
        if self._is_flowing:
            return _NEVER
        if seconds < _HOLD_S:
            return _HOLD_S
        if self._sink.seen <= SHORT_BYTES:
            self._send_held()
            return seconds + _DRIP_S
        if self._progress is None and self._will_be_summarised() and not self._feeds_a_program():
            self._progress = Progress(self._run, enabled=self._run.settings.progress)
        if self._progress:
            return self._progress.on_time(seconds)
        self._send_held()
        self._is_flowing = True
        self._sink.copy_to(self)
        return _NEVER

    @property
    def may_replace(self) -> bool:
        """Not if it has gone down the pipe or is for a program, or if someone else has written to the file too."""
        if self._file_start is None:
            return not self._is_flowing and not (self._sink.seen > SHORT_BYTES and self._feeds_a_program())
        return os.fstat(1).st_size == self._file_start + self._sent

    def so_far(self) -> tuple[list[str], int]:
        """The notes for the summary, and how much of its budget is spent."""
        notes, spent = self._progress.finish() if self._progress else ([], 0)
        run = self._run
        run.printed, run.passed_on = spent, 0 if self._is_flowing else self._sent
        return notes, spent + min(run.passed_on, run.settings.budget_bytes // 4)

    def deliver(self, summary: str | None, note: str) -> None:
        if summary is None:
            self._send_held()
        elif self._file_start is not None:
            os.ftruncate(1, self._file_start)
            os.lseek(1, self._file_start, os.SEEK_SET)
        self.write((note if summary is None else summary + note.lstrip("\n")).encode())

    def _send_held(self) -> None:
        offset = 0
        for chunk in self._sink.chunks() if self._sent < self._sink.seen else ():
            start, offset = offset, offset + len(chunk)
            if offset > self._sent:
                self.write(chunk[self._sent - start :])

    def _will_be_summarised(self) -> bool:
        from boundrun.rules.catalogue import Catalogue
        from boundrun.summary import engine, lexicon

        record, settings = self._run.record, self._run.settings
        try:
            reading = engine.read([self._sink.last(_LOOK_BYTES)], Catalogue(settings, record.argv), exit=None)
        except Exception:  # unsure, then
            return False
        kinds = {handler.kind for handler in reading.tools.handlers}
        if "test" not in kinds and any(map(lexicon.is_serving, reading.lines.texts)):
            return False
        is_content = reading.is_content or asks_for_content(record.argv, settings)
        is_tool = settings.summarize_tools and not is_content and not kinds.isdisjoint(TOOL_KINDS)
        cut = self._run.cut() if settings.summarize_cut else None
        return is_tool or bool(cut and cut.takes_from(False, self._sink.seen, self._sink.chunks))
