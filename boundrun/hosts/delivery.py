"""Gets a wrapped command's output to the host: as it is, or as its summary, and never as both."""

from __future__ import annotations

import os
import stat

from boundrun.files import write_all
from boundrun.hosts.automatic import TOOL_KINDS, asks_for_content
from boundrun.identity import would_cut
from boundrun.progress import Progress
from boundrun.summary.plain import SHORT_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.capture.sink import Sink
    from boundrun.digest import Job

_NEVER = float("inf")
_HOLD_S = 5.0
_DRIP_S = 0.5
_LOOK_BYTES = 1 << 18


class Delivery:
    """To a file, output flows at once and is taken back if a summary replaces it.

    A pipe cannot take anything back, so there output is held. Of a command that lasts, what is short or unknown
    flows after all, since it may be a server or a question; a tool's output gets progress notes.
    """

    def __init__(self, job: Job, sink: Sink) -> None:
        self._job, self._sink = job, sink
        self._sent = 0
        self._progress: Progress | None = None
        status = os.fstat(1)
        self._file_start = status.st_size if stat.S_ISREG(status.st_mode) else None
        self._is_flowing = self._file_start is not None
        if self._is_flowing:
            sink.copy_to(self)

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
        if self._progress is None and self._will_be_summarised():
            self._progress = Progress(self._job, self._sink, enabled=self._job.settings.progress)
        if self._progress:
            return self._progress.on_time(seconds)
        self._send_held()
        self._is_flowing = True
        self._sink.copy_to(self)
        return _NEVER

    def prepare(self) -> None:
        """Called when the command has ended, to settle whether a summary can still take the output's place."""
        settings = self._job.settings
        if self._file_start is None and not self._is_flowing:
            self._job.spent += min(self._sent, settings.budget_bytes // 4)
        elif self._file_start is None or os.fstat(1).st_size != self._file_start + self._sent:
            # It has gone down the pipe, or someone else has written to the file too.
            settings.summarize_tools = settings.summarize_cut = False

    def deliver(self, summary: str | None) -> None:
        if summary is None:
            self._send_held()
            return
        if self._file_start is not None:
            os.ftruncate(1, self._file_start)
            os.lseek(1, self._file_start, os.SEEK_SET)
        self.write(summary.encode())

    def _send_held(self) -> None:
        offset = 0
        for chunk in self._sink.chunks() if self._sent < self._sink.seen else ():
            start, offset = offset, offset + len(chunk)
            if offset > self._sent:
                self.write(chunk[self._sent - start :])

    def _will_be_summarised(self) -> bool:
        from boundrun.catalogue import Catalogue
        from boundrun.summary.analysis import analyse
        from boundrun.summary.latest import is_serving

        job, seen = self._job, self._sink.seen
        try:
            analysis = analyse([self._sink.last(_LOOK_BYTES)], Catalogue(job.settings, job.record.argv), exit=None)
        except Exception:  # unsure, then
            return False
        kinds = {handler.kind for handler in analysis.handlers}
        if "test" not in kinds and any(map(is_serving, analysis.lines.texts)):
            return False
        is_content = analysis.is_content or asks_for_content(job)
        is_tool = job.settings.summarize_tools and not is_content and not kinds.isdisjoint(TOOL_KINDS)
        return is_tool or (job.settings.summarize_cut and would_cut(job.record.host, False, seen, 0))
