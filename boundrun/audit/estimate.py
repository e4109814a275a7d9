"""What boundrun would have delivered for a transcript's shell result: the real engine, under automatic mode's rules."""

import time

from boundrun.base.settings import Settings
from boundrun.base.shell import as_argv
from boundrun.hosts.conversation import ToolResult
from boundrun.runner.digest import Output, digest
from boundrun.store.record import Record
from boundrun.summary.plain import SHORT_BYTES
from boundrun.wrap.automatic import has_watched_pipeline, opts_out
from boundrun.wrap.recognise import asks_for_content, is_a_tools_report

# A closing line of the usual length, id and path included, is part of the cost.
_ID = "k3f9a"
_LOG = "~/.local/state/boundrun/logs/20260101-120000-npm-test-k3f9a.log"


class Estimator:
    def __init__(self, settings: Settings) -> None:
        self._settings = Settings({"budget": settings.budget, "quiet": False, "redact": False}, settings.folder)
        self._settings.problems.clear()
        self.seconds = 0.0

    def __call__(self, result: ToolResult, text: str) -> int | None:
        """In bytes. What would have been left alone keeps its size; a summary is not summarised again."""
        if result.is_summary:
            return None
        if result.bytes <= SHORT_BYTES:
            return result.bytes
        began = time.perf_counter()
        try:
            return self._delivered(result, text.encode(errors="replace"))
        finally:
            self.seconds += time.perf_counter() - began

    def _delivered(self, result: ToolResult, data: bytes) -> int:
        argv = as_argv(result.target)
        record = Record(argv=argv, exit=int(result.failed), finished=True, bytes=len(data), id=_ID, log=_LOG)
        is_as_asked = asks_for_content(argv, self._settings) or has_watched_pipeline(result.target)
        if opts_out(argv, self._settings) or (is_as_asked and not result.host_cut):
            return result.bytes
        told = digest(Output(record, self._settings, lambda: [data]))
        # What the host adds around the output, such as the exit status, would be there still.
        framed = len(told.text.encode()) + max(result.bytes - len(data), 0)
        return framed if result.host_cut or is_a_tools_report(told) else result.bytes
