"""The four stages, joined. They come in two calls, since what was found is compared with earlier runs in between."""

from collections.abc import Callable, Iterable

from boundrun.base.text import marked
from boundrun.summary.find.reading import Reading
from boundrun.summary.pack.packed import packed
from boundrun.summary.plain import SHORT_BYTES, Body
from boundrun.summary.rank import weights
from boundrun.summary.rank.ranked import ranked
from boundrun.summary.rank.wishes import Wishes
from boundrun.summary.rules import Handlers
from boundrun.summary.scan.excerpt import excerpt_of

_USUAL_ROOM = 8000  # a larger budget asks for more, not only for a higher ceiling
_NOTE_MISS_BYTES = 4000  # whoever filters the output has asked for little


def read(
    chunks: Iterable[bytes],
    handlers: Handlers,
    *,
    exit: int | None,
    cut_short: bool = False,
    redact: bool = False,
    keep: Callable[[str], object] | None = None,
) -> Reading:
    return Reading(excerpt_of(chunks, redact, keep), handlers, exit, cut_short)


def write(reading: Reading, wishes: Wishes, room: int, whole_room: int = -1) -> Body:
    """`whole_room` applies if nothing is left out, since the closing line is another then."""
    everything = _everything(reading, whole_room)
    is_all_wanted = wishes.fills or reading.is_content or not (reading.is_recognised or wishes.is_repeat)
    if everything and (is_all_wanted or reading.lines.size <= SHORT_BYTES):
        return everything
    miss_bytes = float("inf") if wishes.fills else weights.MISS_BYTES * max(1, room / _USUAL_ROOM)
    body = packed(ranked(reading, wishes, room), miss_bytes, set())
    is_nearly_whole = everything and len(everything.text) - len(body.text) < weights.NEARLY_WHOLE * miss_bytes
    return everything if everything and is_nearly_whole and not wishes.is_repeat else body


def write_unseen(reading: Reading, wishes: Wishes, room: int) -> Body:
    """The failures that a reader who has the lines `wishes.seen` is still missing."""
    seen = "\n".join(wishes.seen or ())
    ranking = ranked(reading, wishes, room)
    wanted = {index for piece in ranking.pieces for index in (*piece.needs, *piece.indexes)}
    had = {index for index in wanted if reading.lines.texts[index].strip() in seen}
    ranking.notes.clear()
    return packed(ranking, _NOTE_MISS_BYTES, had)


def _everything(reading: Reading, room: int) -> Body | None:
    lines = reading.lines
    if not lines.complete or sum(map(len, lines.originals)) + len(lines) > room:
        return None
    text = "".join(f"{marked(line)}\n" for line in lines.originals)
    return Body(text, len(lines), len(lines), whole=True) if len(text.encode()) <= room else None
