"""boundrun for Python callers."""

import os
import signal
from collections.abc import Iterable, Sequence

from boundrun.base.settings import Settings
from boundrun.capture import Signals
from boundrun.rules.catalogue import check_handler_name
from boundrun.runner import launch
from boundrun.runner.digest import Output, digest
from boundrun.runner.result import Result, result_of
from boundrun.store.record import Record

__all__ = ["Result", "run", "summarize"]


def run(
    argv: Sequence[str | os.PathLike[str]],
    *,
    budget: int | None = None,
    timeout: float | None = None,
    idle_timeout: float | None = None,
    pty: bool = False,
    name: str | None = None,
    log_dir: str | os.PathLike[str] | None = None,
    handler: str | None = None,
    keep: str | None = None,
    redact: bool | None = None,
    quiet: bool | None = None,
    tee: bool = False,
) -> Result:
    """Run the command as `boundrun -- ARGV` does, store its log, and return the result without printing it.

    A failing or missing command is a result, not an exception. A bad argument raises ValueError.
    """
    if isinstance(argv, str | bytes) or not argv:
        raise ValueError("argv must be a list of words, such as ['npm', 'test']")
    words = [os.fsdecode(word) for word in argv]
    if any("\0" in word for word in words):
        raise ValueError("argv cannot hold a NUL character")
    flags = {"budget": budget, "timeout": timeout, "idle_timeout": idle_timeout, "redact": redact, "quiet": quiet}
    settings = Settings({**flags, "keep": keep, "log_dir": log_dir and os.fspath(log_dir), "progress": False})
    check_handler_name(handler, settings)
    record = Record(argv=words, name=name, handler=handler)
    with Signals() as signals:
        ended = launch.run(record, settings, signals, with_causes=True, pty=pty, tee=tee)
    ended.count(0, to_a_model=False)
    if ended.received:  # the caller's own handlers were set aside while the command ran
        signal.raise_signal(ended.received)
    return ended.result


def summarize(
    data: bytes | str | Iterable[bytes],
    *,
    exit: int | None = None,
    argv: Sequence[str] = (),
    budget: int | None = None,
    handler: str | None = None,
    keep: str | None = None,
    redact: bool | None = None,
    quiet: bool | None = None,
    baseline: bytes | None = None,
) -> Result:
    """Summarise output that you already have, whole or in chunks. Nothing is stored, so the result has no id.

    `baseline` is the output of a run that passed: lines that it has too are demoted, and the others promoted.
    """
    settings = Settings({"budget": budget, "keep": keep, "redact": redact, "quiet": quiet})
    check_handler_name(handler, settings)
    if isinstance(data, str):
        data = data.encode(errors="replace")
    chunks = [bytes(data)] if isinstance(data, bytes | bytearray | memoryview) else list(data)
    record = Record(argv=list(argv), exit=exit, handler=handler, finished=True, bytes=sum(map(len, chunks)))
    passing = None if baseline is None else lambda: [baseline]
    told = digest(Output(record, settings, lambda: chunks), with_causes=True, baseline=passing)
    return result_of(record, told, settings.redact)
