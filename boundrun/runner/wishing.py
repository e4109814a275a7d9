"""What a run's reader asks for, from the settings, the command line and earlier runs."""

from __future__ import annotations

import re

from boundrun.base.shell import commands_of
from boundrun.store.reading import Log
from boundrun.summary.rank.wishes import Wishes
from boundrun.summary.scan.excerpt import WHOLE_BYTES, excerpt_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from boundrun.base.settings import Settings
    from boundrun.history.hindsight import Hindsight
    from boundrun.store.record import Record
    from boundrun.summary.scan.excerpt import Excerpt

_VERBOSE = re.compile(r"-[a-z]{0,3}v[a-z]{0,3}|-V+|--verbose(?:=\w+)?|--testdox|-fd|(?:--reporter=)?verbose|-r[pP]|-rA")


def wanted_lines(settings: Settings) -> Callable[[str], object] | None:
    if not settings.keep:
        return None
    from boundrun.base.patterns import search_within_time

    return search_within_time(settings.keep)


def wishes_for(
    record: Record,
    settings: Settings,
    hindsight: Hindsight | None = None,
    baseline: Callable[[], Iterable[bytes]] | None = None,
) -> Wishes:
    def excerpt(run: Record | None) -> Excerpt | None:
        if run is None:
            return None
        with Log(run) as log:
            return excerpt_of(log.chunks(), settings.redact)

    words = [word for command in commands_of(record.argv) if not command.is_fed for word in command.words]
    wishes = Wishes(
        keep=wanted_lines(settings), is_redacted=settings.redact, is_verbose=any(map(_VERBOSE.fullmatch, words))
    )
    wishes.way_back = f"boundrun show {record.id}" * bool(record.id)
    wishes.passing_run = excerpt_of(baseline(), settings.redact) if baseline else None
    if hindsight and hindsight.reviewed:
        wishes.news, wishes.is_repeat = hindsight.reviewed.news, hindsight.reviewed.is_repeat
        wishes.passing_run = excerpt(hindsight.passing_run)
        last = hindsight.previous
        if last and last.bytes <= WHOLE_BYTES and (record.passed or not last.passed):  # else it is the passing run
            wishes.last_run = excerpt(last)
    return wishes
