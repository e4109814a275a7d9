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
    from boundrun.summary.analysis import Analysis

    Source = Callable[[], Iterable[bytes]]


class Output:
    """What a run printed. `spent` is the part of the budget that progress notes have taken."""

    def __init__(
        self, record: Record, settings: Settings, chunks: Source, notes: Sequence[str] = (), spent: int = 0
    ) -> None:
        self.record, self.settings, self.chunks, self.notes, self.spent = record, settings, chunks, notes, spent

    def frame(self, more_notes: Sequence[str] = (), has_path: bool = True) -> Frame:
        problems = [f"setting ignored: {problem}" for problem in self.settings.problems]
        return Frame(self.record, self.settings, [*self.notes, *problems, *more_notes], self.spent, has_path)


class Digest:
    was_hidden = False  # it tells of a failure that the agent's filters hid

    def __init__(self, text: str, body: Body, analysis: Analysis | None = None, with_causes: bool = False) -> None:
        self.text, self.body, self.lines, self.analysis = text, body, body.lines, analysis
        self.causes: list[dict[str, Any]] = analysis.cause_list() if analysis and with_causes else []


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
        if record.bytes <= SHORT_BYTES and not with_causes and not (hindsight and hindsight.previous):
            body, frame = whole(b"".join(output.chunks()), settings.redact), output.frame()
            if len(body.text.encode()) <= frame.room(body.lines, is_whole=True):
                return Digest(frame.around(body), body)
        from boundrun.summary.compose import compose

        analysis = analysed(output, hindsight.baseline if hindsight else baseline)
        notes, is_loop = hindsight.review(analysis) if hindsight else ([], False)
        frame, lines = output.frame([*analysis.notes, *notes], has_path=not is_loop), analysis.lines.total
        body = compose(analysis, frame.room(lines, False), frame.room(lines, True), wide=wide, terse=is_loop)
        return Digest(frame.around(body), body, analysis, with_causes)
    except Exception as error:  # our failure must not become the command's
        excuse = f"only the last lines are shown, since the summary failed ({reason(error)})"
        frame = Output(record, settings, output.chunks, [excuse, *output.notes], output.spent).frame()
        body = last_lines(output.chunks(), frame.room(record.bytes, False), settings.redact)  # at most a line a byte
        return Digest(frame.around(body), body)


def analysed(output: Output, baseline: Source | None = None) -> Analysis:
    from boundrun.rules.catalogue import Catalogue
    from boundrun.summary.analysis import analyse

    record = output.record
    catalogue = Catalogue(output.settings, record.argv, record.handler)
    while True:
        analysis = analyse(
            output.chunks(),
            catalogue,
            exit=record.exit,
            cut_short=record.cut_short or not record.finished,
            redact=output.settings.redact,
            baseline=baseline and baseline(),
        )
        if not catalogue.drop_runaways():
            analysis.notes[:0] = catalogue.problems
            return analysis
