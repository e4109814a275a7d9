"""Codex's shims stand in PATH for programs, whoever calls them. Only some of those calls print to the model."""

from __future__ import annotations

import os

from boundrun.capture.ancestry import writes_to_the_caller_of
from boundrun.hosts import automatic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.digest import Job

# Such a command does not end, and whoever starts it in the background looks for its first lines at once.
_LASTING = ("dev", "start", "serve", "server", "watch", "preview", "runserver", "--watch", "--watchAll", "bootRun")


def job_for(argv: list[str]) -> Job | None:
    if any(word.partition(":")[0] in _LASTING for word in argv[1:4]) or not writes_to_the_caller_of(
        "CODEX_TOOL_CALL_ID"
    ):
        return None
    return automatic.new_job("codex", os.environ.get("CODEX_THREAD_ID"), argv)
