"""What the hosts' row parsers share. A row may hold anything, so every field is taken through one of these.

Hooks read rows too, so this and each host's `rows` import next to nothing.
"""

from __future__ import annotations

from boundrun.base import jsontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.hosts.conversation import Kind, Origin

    Tokens = tuple[int, int, int, int, int]  # uncached input, cache reads, 5-minute writes, 1-hour writes, output

Row = dict[str, "Any"]
_MOST_TOKENS = 2**53  # beyond it a count is nonsense, and sums of it overflow a float
_MOST_DIGITS = 20
_LATEST_TIME = 2**33  # the year 2242: dates near the calendar's end overflow in other time zones


class ToolCall:
    """What the model asked a tool to do. `target` is the whole command, path or pattern."""

    __slots__ = ("id", "input", "kind", "name", "part", "target")

    def __init__(self, id: str, name: str, input: Row, kind: Kind, target: str, part: str = "") -> None:
        self.id, self.name, self.input, self.kind, self.target, self.part = id, name, input, kind, target, part


class ToolOutput:
    """What came back: `seen` by the model, and `bare` of the host's wrapping."""

    __slots__ = ("bare", "cut", "exit", "failed", "id", "seen", "unsized")

    def __init__(
        self, id: str, seen: str, bare: str, exit: int | None, *, failed: bool, cut: bool, unsized: int = 0
    ) -> None:
        self.id, self.seen, self.bare, self.exit, self.failed, self.cut = id, seen, bare, exit, failed, cut
        self.unsized = unsized


class Added:
    """What enters the context beside replies and results. `name` says which hook added it."""

    __slots__ = ("name", "origin", "text", "unsized")

    def __init__(self, origin: Origin, text: str, name: str = "", unsized: int = 0) -> None:
        self.origin, self.text, self.name, self.unsized = origin, text, name, unsized

    def as_result(self) -> tuple[ToolCall, ToolOutput]:
        output = ToolOutput("", self.text, self.text, None, failed=False, cut=False)
        return ToolCall("", "hook", {}, "hook", self.name), output


def parse(line: bytes) -> Row | None:
    """One line's JSON object, or None if it holds anything else."""
    return parse_text(line.decode(errors="replace").removeprefix("\ufeff"))


def parse_text(text: str) -> Row | None:
    try:
        row = jsontext.loads(text)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def table(value: object) -> Row:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def whole(value: object) -> int | None:
    """40, also as 40.0 or "40", which is how it may come back from a tool that rewrote the file."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and len(value) <= _MOST_DIGITS and value.removeprefix("-").isdecimal():
        return int(value)
    return value if type(value) is int else None


def count(value: object) -> int:
    number = whole(value) or 0
    return number if 0 < number < _MOST_TOKENS else 0


def text_of(content: object) -> str:
    """The text of a string or a list of blocks. Images have none."""
    if isinstance(content, str):
        return content
    return "\n".join(text for block in tables(content) if (text := string(block.get("text"))))


def unsized_in(content: object) -> int:
    """The blocks that are not text: images, documents, references to tools."""
    return sum("text" not in block for block in tables(content)) if isinstance(content, list) else 0


def strings_in(value: object) -> list[str]:
    found, waiting = [], [value]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            found.append(item)
        elif isinstance(item, dict | list):
            waiting += reversed(item.values() if isinstance(item, dict) else item)
    return found


def exit_after(words: str, text: str) -> int | None:
    """The number that ends the first line with `words` in it."""
    number = text.partition(words)[2][:12].partition("\n")[0].strip()
    return int(number) if number.removeprefix("-").isdecimal() else None


def time_of(row: Row) -> float:
    """Seconds since 1970, or 0."""
    import datetime

    try:
        moment = datetime.datetime.fromisoformat(row["timestamp"])
    except (KeyError, TypeError, ValueError):
        return 0
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)).timestamp()
    return seconds if 0 < seconds < _LATEST_TIME else 0
