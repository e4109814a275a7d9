"""Turns a run's output into what its reader gets: the summary, the notes and the closing line, within the budget."""

from __future__ import annotations

from boundrun.base.errors import reason
from boundrun.runner.closing import Frame
from boundrun.summary.plain import SHORT_BYTES, Body, last_lines, whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from boundrun.base.settings import Settings
    from boundrun.history.hindsight import Hindsight
    from boundrun.store.record import Record
    from boundrun.summary.find.reading import Reading

    Source = Callable[[], Iterable[bytes]]

_TEST_WORDS = (b"fail", b"pass", b"\nok", b"test")
_END_BYTES = 1 << 16


class Output:
    """What a run printed. `spent` is the part of the budget that progress notes have taken."""

    def __init__(
        self, record: Record, settings: Settings, chunks: Source, notes: Sequence[str] = (), spent: int = 0
    ) -> None:
        self.record, self.settings, self.chunks, self.notes, self.spent = record, settings, chunks, notes, spent

    def frame(self, more_notes: Sequence[str] = (), has_path: bool = True) -> Frame:
        problems = [f"setting ignored: {problem}" for problem in self.settings.problems]
        return Frame(self.record, self.settings, [*self.notes, *problems, *more_notes], self.spent, has_path)

    def says(self, words: Sequence[bytes] = _TEST_WORDS) -> bool:
        """Near its end. By default, whether it could be a run of tests. This spares most short runs the engine."""
        end = b"\n"
        for chunk in self.chunks():
            end = (end + chunk[-_END_BYTES:])[-_END_BYTES:]
        return any(map(end.lower().__contains__, words))

    def read(self) -> Reading:
        from boundrun.rules.reading import reading_of
        from boundrun.runner.wishing import wanted_lines

        return reading_of(self.chunks, self.record, self.settings, wanted_lines(self.settings))


class Digest:
    was_hidden = False  # it tells of a failure that the agent's filters hid

    def __init__(self, text: str, body: Body, reading: Reading | None = None, with_causes: bool = False) -> None:
        self.text, self.body, self.lines, self.reading = text, body, body.lines, reading
        self.causes: list[dict[str, Any]] = reading.cause_list() if reading and with_causes else []


def digest(
    output: Output,
    *,
    with_causes: bool = False,
    wide: bool = False,
    hindsight: Hindsight | None = None,
    baseline: Source | None = None,
) -> Digest:
    """`wide` fills the room, as `show` does. `baseline` is the output of a run that passed."""
    record, settings = output.record, output.settings
    try:
        if (
            record.bytes <= SHORT_BYTES
            and not with_causes
            and not (hindsight and (hindsight.previous or output.says()))
        ):
            body, frame = whole(b"".join(output.chunks()), settings.redact), output.frame()
            if len(body.text.encode()) <= frame.room(body.lines, is_whole=True):
                return Digest(frame.around(body), body)
        from boundrun.runner.wishing import wishes_for
        from boundrun.summary import engine

        reading = output.read()
        notes = [*reading.tools.problems, *(hindsight.review(reading).notes if hindsight else ())]
        wishes = wishes_for(record, settings, hindsight, baseline)
        wishes.fills = wide
        frame, lines = output.frame(notes, has_path=not (wishes.is_repeat or wide)), reading.lines.total
        body = engine.write(reading, wishes, frame.room(lines, False, wide), frame.room(lines, True))
        return Digest(frame.around(body, wide), body, reading, with_causes)
    except Exception as error:  # our failure must not become the command's
        excuse = f"only the last lines are shown, since the summary failed ({reason(error)})"
        frame = Output(record, settings, output.chunks, [excuse, *output.notes], output.spent).frame()
        body = last_lines(output.chunks(), frame.room(record.bytes, False), settings.redact)  # at most a line a byte
        return Digest(frame.around(body), body)
