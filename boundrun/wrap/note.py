"""Ends a call's piped runs, and writes the one note on what their filters kept from the model."""

from __future__ import annotations

import os
from functools import partial
from itertools import chain

from boundrun.base import system
from boundrun.base.settings import Settings
from boundrun.base.text import fit, printable
from boundrun.base.words import counted
from boundrun.capture import Channel
from boundrun.capture.sink import Sink
from boundrun.capture.supervise import Outcome
from boundrun.runner.digest import Digest, Output
from boundrun.runner.ending import OpenRun, end
from boundrun.store import known
from boundrun.store.record import Record
from boundrun.summary.plain import Body
from boundrun.wrap.channel import received

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.history.hindsight import Hindsight
    from boundrun.wrap.pipes import Shape, Watched

MOST_BYTES = 2000
OPENING = "[boundrun] `"
_LEAST_BYTES = 160  # a run's status and its way back
_COMMAND_BYTES, _REMARK_BYTES = 80, 300
_SEEN_BYTES = 1 << 20  # of the call's output: no host delivers more
_LABEL_BYTES = 100  # a host may count its own lines on the status too
_ALARMS = (b"fail", b"error", b"not ok")  # a tool that exits 0 after failures says so at its end


class _Tapped:
    """One run of a watched pipeline, as its tap and the shell reported it."""

    def __init__(self, watched: Watched, fields: dict[str, Any], notes: list[str]) -> None:
        self.watched, self.record, self.notes = watched, Record(**fields), notes
        self.state: Any = None
        self.outcome = Outcome(None)

    def reopened(self) -> OpenRun:
        try:
            sink = Sink(system.open_file(self.record.log, os.O_RDONLY | system.NO_LINK), 0)
            size = os.path.getsize(self.record.log)
            sink.resume(self.state or (size, size, 0, "", b"", b""))
        except OSError:
            sink, self.record.id = Sink(None, 0), ""
            sink.resume(self.state or sink.state())
        return OpenRun(self.record, Settings(folder=self.record.cwd), sink, self.notes)


def note_on(shape: Shape, channel: Channel, call: Sink, outcome: Outcome, room: int) -> str:
    """`call` holds what the model gets, and `outcome` is the whole call's."""
    runs = _reported(shape, channel, outcome)
    seen = call.last(_SEEN_BYTES)
    texts, room = [], min(room, MOST_BYTES) - 1
    # With another command in the call, the files may have changed since.
    is_alone = len(runs) == 1 and not shape.bare
    for place, tapped in enumerate(runs):
        sharing = 1 + sum(later.outcome.exit != 0 for later in runs[place + 1 :])
        share = room // sharing if room // sharing >= _LEAST_BYTES or sharing == 1 else 0
        run = tapped.reopened()
        tell = partial(_told, tapped.watched, seen, share, outcome.exit)
        with run.sink:
            texts.append(end(run, tapped.outcome, tell, knows_files=is_alone).text)
        room -= len(texts[-1].encode())
        seen += texts[-1].encode()
    return "\n" * (any(texts) and call.last(1) not in (b"", b"\n")) + "".join(texts)


def beside_the_output(note: str, call: OpenRun, failed: bool) -> str:
    """The note, or only its statuses and ways back, or nothing: it must not make the host cut what would fit."""
    import re

    cut, sink = call.cut(), call.sink
    if not cut or cut.takes_from(failed, sink.seen, sink.chunks):
        return note

    def fits(text: str) -> bool:
        added = text.encode() + bytes(_LABEL_BYTES)
        return not cut.takes_from(failed, sink.seen + len(added), lambda: chain(sink.chunks(), [added]))

    ours = (line for line in note.splitlines(keepends=True) if line.startswith("[boundrun] "))
    short = "\n" * note.startswith("\n") + "".join(re.sub(r" `[^`]*` left out:$", "", line) for line in ours)
    return next(filter(fits, (note, short)), "")


def _reported(shape: Shape, channel: Channel, call: Outcome) -> list[_Tapped]:
    runs: list[_Tapped] = []
    latest: dict[int, _Tapped] = {}
    for kind, number, *facts in received(channel):
        if kind == "opened":
            runs.append(_Tapped(shape.watched[number], *facts))
            latest[number] = runs[-1]
        elif kind == "closed":
            tapped = latest[number]
            tapped.state, is_whole, tapped.outcome.duration_s = facts
            tapped.outcome.stopped = (
                None if is_whole else f"cut short when {_named(tapped.watched.filters)} stopped reading"
            )
        elif kind == "status" and number in latest:
            latest.pop(number).outcome.exit = facts[0]
    for tapped in runs:
        if tapped.outcome.exit is None and (call.stopped or call.signal):  # it was ended together with the call
            tapped.outcome = call
    return runs


def _named(filters: list[str]) -> str:
    return f"`{' | '.join(filters)}`"


def _told(
    watched: Watched, seen: bytes, room: int, call_status: int | None, output: Output, hindsight: Hindsight | None
) -> Digest:
    record, redact = output.record, output.settings.redact
    has_failed = bool(record.exit or record.stopped)
    if not has_failed and not output.says(_ALARMS) and not (hindsight and known.exists(record.project)):
        lines = sum(chunk.count(b"\n") for chunk in output.chunks())
        return Digest("", Body("", 0, lines, whole=False))
    from boundrun.base.clean import clean_lines
    from boundrun.runner.wishing import wishes_for
    from boundrun.summary import engine

    reading = output.read()
    remarks = [*output.notes, *(hindsight.review(reading).notes if hindsight else ())]
    if not has_failed and not any(one.handler.kind in ("test", "lint", "build") for one in reading.failures):
        return Digest("", Body("", 0, reading.lines.total, whole=False), reading)
    wishes = wishes_for(record, output.settings, hindsight)
    wishes.seen = clean_lines(seen, redact)
    command = fit(" ".join(printable(watched.text, redact).split()), min(_COMMAND_BYTES, room // 5))
    ending = "ended" if record.exit is None else f"ended with exit {record.exit}"
    opening = f"{OPENING}{command}` {ending}{f' ({record.stopped})' * bool(record.stopped)}."
    lead = f" {_named(watched.filters)} left out:\n"
    way_back = f"All {counted(reading.lines.total, 'line')}: boundrun show {record.id}\n" if record.id else ""
    closing = "".join(
        f"[boundrun] {fit(printable(remark, redact), min(_REMARK_BYTES, room // 6))}\n" for remark in remarks[:2]
    )
    closing += f"[boundrun] {way_back}" * bool(way_back)
    body = engine.write_unseen(reading, wishes, room - len((opening + lead + closing).encode()))
    text = opening + lead + body.text + closing if body.shown else f"{opening}\n{closing}" * has_failed
    told = Digest(text if len(text.encode()) <= room else "", body, reading)
    told.was_hidden = bool(told.text) and not record.stopped and bool(body.shown or not call_status)
    return told
