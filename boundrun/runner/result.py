"""What a run gives its caller."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.runner.digest import Digest
    from boundrun.store.record import Record


class Result:
    """The attributes are the keys of `--json`. `str(result)` is the summary."""

    id: str | None  # None if the log was not stored
    argv: list[str]
    exit: int | None  # None for a log whose status nobody gave
    signal: str | None
    duration_s: float | None
    log: str | None
    lines: int
    bytes: int
    summary: str
    causes: list[dict[str, Any]]

    def __init__(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def as_dict(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return f"Result(id={self.id!r}, argv={self.argv!r}, exit={self.exit!r}, lines={self.lines})"


def result_of(record: Record, digest: Digest, redact: bool) -> Result:
    record = record.masked() if redact else record
    return Result(
        id=record.id or None,
        argv=record.argv,
        exit=record.exit,
        signal=record.signal,
        duration_s=record.duration_s,
        log=record.log if record.id else None,
        lines=digest.lines,
        bytes=record.bytes,
        summary=digest.text,
        causes=digest.causes,
    )
