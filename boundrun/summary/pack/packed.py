"""The one rule for what is shown: pieces worth more than their size, the best ratio first, while there is room."""

from boundrun.summary.pack.page import Page
from boundrun.summary.plain import Body
from boundrun.summary.rank import weights
from boundrun.summary.rank.pieces import WIDTH, Piece, Ranking

_NARROWER = (120, 60, 30)  # widths at which a sure piece is tried if it does not fit
_NOTES_SHARE = 1 / 4  # of the room, for the notes that stand by themselves


def packed(ranking: Ranking, miss_bytes: float, unwanted: set[int]) -> Body:
    """`miss_bytes` is what it costs to lack a piece that is needed."""
    page = Page(ranking.lines, int(ranking.room * _NOTES_SHARE), unwanted)
    for note in ranking.notes:
        page.add((), WIDTH, note)
    page.room = ranking.room
    ratios = ratios_of(ranking)
    shown: set[Piece] = set()
    for piece in sorted(ranking.pieces, key=lambda piece: -ratios[piece]):
        if ratios[piece] * miss_bytes <= 1:
            break
        if (piece.follows is None or piece.follows in shown) and _put(page, piece):
            shown.add(piece)
    page.close_small_gaps(WIDTH)
    return page.render()


def ratios_of(ranking: Ranking) -> dict[Piece, float]:
    """Chance by size. No piece comes before the one that it follows."""
    ratios: dict[Piece, float] = {}
    for piece in ranking.pieces:
        ratio = float("inf") if piece.chance >= weights.SURE else piece.chance / piece.size
        ratios[piece] = min(ratio, ratios.get(piece.follows, 0)) if piece.follows else ratio
    return ratios


def _put(page: Page, piece: Piece) -> bool:
    if piece.name and piece.note:
        return page.name(piece.note, piece.indexes[0], piece.name)
    if page.used + piece.size // 2 > page.room and piece.chance < weights.SURE:  # not worth the trial
        return all(index in page for index in piece.indexes)
    lines = [*piece.needs, *piece.indexes]
    if page.add(lines, piece.width, piece.note):
        return True
    forms = ((some, width) for some in (lines, piece.indexes[-2:], piece.indexes[-1:]) for width in _NARROWER)
    return piece.chance >= weights.SURE and any(page.add(some, width) for some, width in forms)
