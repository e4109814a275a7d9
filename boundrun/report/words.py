"""How the report writes numbers, and other people's text."""

import os
import re

from boundrun.base.masking import redacted
from boundrun.base.text import printable

_LABEL_LIMIT = 300  # where the transcripts' readers cut a command or a prompt


def label(text: str, most: int = 160, inside: str = "") -> str:
    """One line of someone else's text. It is masked first, since half a credential is no longer recognised.

    A path that lies `inside` a folder is written from there.
    """
    was_cut = len(text) >= _LABEL_LIMIT
    text = redacted(text)
    if was_cut:  # so its last word may be such a half
        text = re.sub(r"(?<![^\s\"'])[^\s\"']+\Z", "", text[:_LABEL_LIMIT]) + "…"
    text = printable(without_home(text.removeprefix(f"{inside}/") if inside else text))
    return text if len(text) <= most else text[: most - 1] + "…"


def without_home(text: str) -> str:
    home = os.path.expanduser("~").rstrip("/")
    return re.sub(rf"(?<![\w/.-]){re.escape(home)}(?![\w.-])", "~", text) if home else text


def whole(number: float | None) -> str:
    return "–" if number is None else f"{round(number):,}".replace("-", "−")


def short(number: float | None) -> str:
    """Three digits at most: 950, 12.3K, 4M."""
    if number is None:
        return "–"
    rounded = float(f"{number:.3g}")
    for size, unit in ((1e9, "B"), (1e6, "M"), (1e3, "K")):
        if abs(rounded) >= size:
            return f"{rounded / size:g}{unit}".replace("-", "−")
    return whole(number)


def percent(share: float | None, signed: bool = False) -> str:
    return "–" if share is None else format(share, "+.1%" if signed and share else ".1%").replace("-", "−")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
