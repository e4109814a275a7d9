"""Reads a run's output with the handlers at hand."""

from __future__ import annotations

from boundrun.rules.catalogue import Catalogue
from boundrun.summary import engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from boundrun.base.settings import Settings
    from boundrun.store.record import Record
    from boundrun.summary.find.reading import Reading


def reading_of(
    chunks: Callable[[], Iterable[bytes]],
    record: Record,
    settings: Settings,
    keep: Callable[[str], object] | None = None,
) -> Reading:
    """A user's handler that was stopped half-way is left out, and the output is read again."""
    catalogue = Catalogue(settings, record.argv, record.handler)
    is_cut = record.cut_short or not record.finished
    while True:
        reading = engine.read(
            chunks(), catalogue, exit=record.exit, cut_short=is_cut, redact=settings.redact, keep=keep
        )
        if not catalogue.drop_runaways():
            reading.tools.problems[:0] = catalogue.problems
            return reading
