"""What ranking gives: pieces of the log with their chances, and notes on what may be left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from boundrun.summary.find.lines import Lines
from boundrun.summary.incidental import without_ids
from boundrun.summary.rank import weights

WIDTH = 240  # characters of a line
ALIKE = 4  # lines of one shape show what the others are like
_LOOKED_AT = 60  # lines, for some that are unlike
_OVERRUN = 1.25  # sizes are estimates, and some lines are shown already
_MARK_BYTES = 8  # a line's share of a gap's mark


class Note:
    """Our words on those of some lines that end up hidden. They follow the last shown of `after`, else everything.

    `members` has each line's count, and `words` gets the hidden count and the names that were given room.
    """

    def __init__(
        self, members: dict[int, int], words: Callable[[int, list[str]], str], after: Sequence[int] = ()
    ) -> None:
        self.members, self.words, self.after = members, words, after


class Piece:
    """Lines that are shown together, or the name of a hidden one in a note. `size` is an estimate."""

    def __init__(self, role: str, indexes: Sequence[int], size: int, chance: float = 0, width: int = WIDTH) -> None:
        self.role, self.indexes, self.size, self.chance, self.width = role, indexes, size, chance, width
        self.needs: Sequence[int] = ()  # its headings, which come with it
        self.follows: Piece | None = None  # it is shown only after this one
        self.note: Note | None = None  # comes with it
        self.name = ""  # in that note, in place of its one line


class Ranking:
    """Collects the pieces. `room` is the budget's, for the kinds that may take only a share of it."""

    def __init__(self, lines: Lines, room: int) -> None:
        self.lines, self.room = lines, room
        self.pieces: list[Piece] = []
        self.notes: list[Note] = []  # that stand by themselves

    def piece(self, role: str, indexes: Sequence[int], needs: Sequence[int] = (), width: int = WIDTH) -> Piece:
        texts = self.lines.texts
        piece = Piece(role, indexes, sum(min(len(texts[index]), width) + 1 for index in indexes), width=width)
        piece.size += _MARK_BYTES
        piece.needs = needs
        return piece

    def unlike(self, indexes: Iterable[int]) -> Iterator[int]:
        """Without those that say what a few before them have said, but for numbers and ids."""
        seen: Counter[bytes] = Counter()
        for index in islice(indexes, _LOOKED_AT):
            seen.update(shape := without_ids([self.lines.texts[index]]))
            yield from [index] * (seen[shape[0]] <= ALIKE)

    def name(self, note: Note, index: int, name: str) -> Piece:
        piece = Piece("name", [index], len(name) + 2)
        piece.note, piece.name = note, name
        return piece

    def add(self, piece: Piece, chance: float) -> None:
        piece.chance = min(chance, weights.SURE - 1e-9)
        self.pieces.append(piece)

    def sure(self, pieces: Iterable[Piece], share: float) -> list[Piece]:
        """As many as fit the share of the room, and the first in any case. Returns the others."""
        size, left = 0, list[Piece]()
        for piece in pieces:
            if left or (size and size + piece.size > share * self.room):
                left.append(piece)
            else:
                size += piece.size
                piece.chance = weights.SURE
                self.pieces.append(piece)
        return left

    def spread(self, pieces: Iterable[Piece], chance: float, adjacent: bool = False) -> list[Piece]:
        """One chance over a list, the likeliest first. It is read only as far as the room could reach."""
        size, taken = 0, list[Piece]()
        for piece in pieces:
            size += piece.size
            piece.follows = taken[-1] if adjacent and taken else piece.follows
            self.add(piece, chance * piece.size / size)
            taken.append(piece)
            if size > self.room * _OVERRUN:
                break
        return taken

    def spread_lines(
        self, role: str, indexes: Iterable[int], chance: float, needs: Sequence[int] = (), adjacent: bool = False
    ) -> None:
        self.spread((self.piece(role, [index], needs) for index in indexes), chance, adjacent)
