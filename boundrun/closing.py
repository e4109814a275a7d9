"""The words for how a run ended, and the closing line."""

from __future__ import annotations

from boundrun.files import with_tilde
from boundrun.summary.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.store.record import Record


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds}s" if isinstance(seconds, int) else f"{seconds:.1f}s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}m{rest:02}s" if minutes < 60 else f"{minutes // 60}h{minutes % 60:02}m"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def status(record: Record) -> str:
    if not record.finished:
        return "still running" if record.is_running() else "exit unknown (its end was not recorded)"
    if record.exit is None:
        return "exit unknown"
    why = record.stopped or (record.signal and f"killed by {record.signal}")
    return f"exit {record.exit} ({why})" if why else f"exit {record.exit}"


def closing_line(record: Record, shown: int, whole: bool, room_for_path: int) -> str:
    facts = [status(record)]
    if record.duration_s is not None:
        facts.append(duration(float(record.duration_s)))
    lines = counted(record.lines, "line")
    facts.append(lines if whole else f"{shown} of {lines}")
    line = f"[boundrun] {', '.join(facts)}."
    if record.id:
        line += f" {'Log' if whole else 'More'}: boundrun show {record.id}"
        path = f" ({printable(with_tilde(record.log))})"
        if len(path.encode()) <= room_for_path:
            line += path
    return line + "\n"
