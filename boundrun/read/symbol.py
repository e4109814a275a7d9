"""What an outline is made of."""

from dataclasses import dataclass, field

VALUE = "value"  # the kind of a constant or a variable


class NoOutline(ValueError):
    """The message says why the file has none."""


@dataclass(frozen=True)
class Symbol:
    name: str  # qualified, as in Cart.total
    kind: str
    first: int  # counted from 1, decorators included
    last: int
    signature: str
    depth: int
    own_name: str  # a heading's or a test's may hold dots, so it cannot be had from `name`
    is_private: bool = False


@dataclass
class Outline:
    """Symbols are in the file's order, each before those inside it."""

    symbols: list[Symbol] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)
    doubt: str = ""  # why it may be incomplete

    def add(
        self, parent: Symbol | None, name: str, kind: str, lines: tuple[int, int], signature: str, private: bool = False
    ) -> Symbol:
        qualified, depth = (f"{parent.name}.{name}", parent.depth + 1) if parent else (name, 0)
        self.symbols.append(Symbol(qualified, kind, *lines, " ".join(signature.split()), depth, name, private))
        return self.symbols[-1]
