"""What the subcommands' parsers share."""

import argparse
from typing import NoReturn

from boundrun.errors import UsageError


class Parser(argparse.ArgumentParser):
    """Has examples in its help, takes --json, and reports a mistake in one line."""

    def __init__(self, name: str, description: str | None, examples: str) -> None:
        super().__init__(
            prog=f"boundrun {name}",
            description=description,
            epilog=f"examples:\n{examples}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--json", action="store_true", help="print JSON")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def count(text: str) -> int:
    if not text.isdecimal() or len(text) > 15:
        raise argparse.ArgumentTypeError(f"needs a whole number, not {text!r}")
    return int(text)
