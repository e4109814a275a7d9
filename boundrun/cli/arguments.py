"""What the subcommands' parsers share."""

import argparse
import re
from collections.abc import Callable
from typing import Any, NoReturn

from boundrun.base.errors import UsageError

_RANGE = re.compile(r"(\d{1,15})?(?:\s*([:-])\s*(\d{1,15})?)?")


class Parser(argparse.ArgumentParser):
    """Has examples in its help, takes --json, and reports a mistake in one line."""

    def __init__(self, name: str, description: str | None, examples: str) -> None:
        self.arguments: list[argparse.Action] = []  # for completion
        super().__init__(
            prog=f"boundrun {name}",
            description=description,
            epilog=f"examples:\n{examples}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--json", action="store_true", help="print JSON")

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        self.arguments.append(super().add_argument(*names, **options))
        return self.arguments[-1]

    def one_of(self) -> Callable[..., None]:
        """An `add_argument` for options that exclude each other."""
        group = self.add_mutually_exclusive_group()
        return lambda *names, **options: self.arguments.append(group.add_argument(*names, **options))

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def count(text: str) -> int:
    if not text.isdecimal() or len(text) > 15:
        raise argparse.ArgumentTypeError(f"needs a whole number, not {text!r}")
    return int(text)


def seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,9}(?:\.\d*)?|\.\d+", text):
        raise argparse.ArgumentTypeError(f"needs a number of seconds, not {text!r}")
    return float(text)


def line_range(text: str, lines: int, holder: str) -> tuple[int, int]:
    """The first and last line that `--lines` names, of a log or file that has so many."""
    match = _RANGE.fullmatch(text.strip("[]., "))
    if not match or not (match[1] or match[3]):
        raise UsageError(f"--lines takes A:B or A-B, such as 30-527, not {text!r}")
    first = max(1, int(match[1] or 1))
    last = int(match[3]) if match[3] else max(lines, first) if match[2] else first
    if last < first:
        raise UsageError(f"--lines {text}: the end lies before the start")
    if first > lines:
        raise UsageError(f"{holder} has only {lines} lines")
    return first, min(last, lines)
