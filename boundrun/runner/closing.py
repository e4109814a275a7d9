"""The words for how a run ended: its status, the notes and the closing line."""

from __future__ import annotations

from boundrun.base.files import with_tilde
from boundrun.base.text import fit, printable
from boundrun.base.words import counted, duration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from boundrun.base.settings import Settings
    from boundrun.store.record import Record
    from boundrun.summary.plain import Body

# Of the budget. In a small one the evidence needs the room of the log's path.
_NOTES_SHARE, _PATH_SHARE = 3 / 8, 1 / 16
_LARGEST_DECIMAL = 0xFFFF  # Windows' larger statuses are known by their hexadecimal form
_LEAST_NOTE_BYTES, _NOTE_BYTES = 40, 400


def status(record: Record) -> str:
    if not record.finished:
        return "still running" if record.is_running() else "exit unknown (its end was not recorded)"
    if record.exit is None:
        return "exit unknown"
    why = record.stopped or (record.signal and f"killed by {record.signal}")
    if record.exit > _LARGEST_DECIMAL:
        why = ", ".join(filter(None, [f"0x{record.exit:08X}", why]))
    return f"exit {record.exit} ({why})" if why else f"exit {record.exit}"


def closing_line(record: Record, shown: int, total: int, whole: bool, room_for_path: int, gap: str = "") -> str:
    facts = [status(record)]
    if record.duration_s is not None:
        facts.append(duration(float(record.duration_s)))
    lines = counted(total, "line")
    facts.append(lines if whole else f"{shown} of {lines}")
    line = f"[boundrun] {', '.join(facts)}."
    if record.id:
        line += f" {'Log' if whole else 'More'}: boundrun show {record.id}{f' --lines {gap}' * bool(gap)}"
        path = f" ({printable(with_tilde(record.log))})"
        if len(path.encode()) <= room_for_path:
            line += path
    return line + "\n"


class Frame:
    """boundrun's own lines after the command's, and the room that they leave. `spent` has been printed already."""

    def __init__(
        self, record: Record, settings: Settings, notes: Sequence[str], spent: int, has_path: bool = True
    ) -> None:
        self._record, self._room = record, settings.budget_bytes - spent
        self._is_quiet = settings.quiet and not (record.stopped or record.signal)
        self._notes = _noted(notes, int(settings.budget_bytes * _NOTES_SHARE) - spent // 2, settings.redact)
        self._room_for_path = int(settings.budget_bytes * _PATH_SHARE) * has_path

    def room(self, lines: int, is_whole: bool, names_gap: bool = False) -> int:
        closing = closing_line(
            self._record, lines, lines, is_whole, self._room_for_path, f"{lines}-{lines}" * names_gap
        )
        return self._room - len((self._notes + closing).encode())

    def around(self, body: Body, names_gap: bool = False) -> str:
        """What `show` prints must not offer itself, so it `names_gap`: the widest."""
        gap = body.widest_gap * names_gap
        closing = closing_line(self._record, body.shown, body.lines, body.whole, self._room_for_path, gap)
        return body.text + self._notes + ("" if self._is_quiet and body.whole else closing)


def _noted(notes: Sequence[str], room: int, redact: bool) -> str:
    """The first ones first."""
    text = ""
    for note in notes:
        if room < _LEAST_NOTE_BYTES:
            break
        line = fit(f"[boundrun] {printable(note, redact)}", min(room, _NOTE_BYTES) - 1) + "\n"
        text += line
        room -= len(line.encode())
    return text
