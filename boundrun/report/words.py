"""How the report writes numbers, and other people's text."""

import os
import re
from functools import cache
from urllib.parse import quote

from markupsafe import Markup

from boundrun.base.clean import clean_lines
from boundrun.base.masking import MASK, redacted
from boundrun.base.text import CUT, printable
from boundrun.hosts.results import LABEL_CHARACTERS

# As a transcript's reader has cut a text: at its limit, or before the name of a file.
_CUT_BEFORE_A_FILE = re.compile(r"(.{200,})…(/[^/]+)", re.DOTALL)
# Enough for a credential's start to be too short to know. A longer start is known, and masked.
_UNFINISHED_WORD = re.compile(r"""[^\s"']{1,64}\Z""")
_WORD_BREAK = re.compile(rf"(\s+|{re.escape(CUT)})")


def label(text: str, most: int = 160, inside: str = "") -> str:
    """One line of someone else's text. It is masked first, since half a credential is no longer recognised.

    A long one loses its middle. A path that lies `inside` a folder is written from there.
    """
    cut = _CUT_BEFORE_A_FILE.fullmatch(text)
    was_cut = bool(cut) or len(text) == LABEL_CHARACTERS
    start, end = map(redacted, cut.groups() if cut else (text, ""))
    if was_cut:
        start = _UNFINISHED_WORD.sub("", start)
    start = printable(without_home(start.removeprefix(inside + os.sep) if inside else start))
    if not was_cut:
        if len(start) <= most:
            return start
        name = start[start.rfind("/") :]
        end = start[-max(most // 3, len(name) if len(name) < most * 0.8 else 0) :]
    end = printable(end)[-(most - 1) :]
    return f"{start[: most - 1 - len(end)]}…{end}"


def without_home(text: str) -> str:
    """Also as a link leads to it, as a URL has it, and as hosts spell it in the names of their own folders."""
    for pattern in _spellings_of(os.path.expanduser("~")):
        text = pattern.sub("~", text)
    return text


@cache
def _spellings_of(home: str) -> list[re.Pattern[str]]:
    patterns = []
    for path in sorted({home.rstrip("/"), os.path.realpath(home).rstrip("/")} - {""}, key=len, reverse=True):
        forms = dict.fromkeys([path, path.replace("\\", "/"), path.replace("\\", "\\\\")])  # Windows', also in JSON
        plain = "|".join(re.escape(one) for one in (*forms, *map(quote, forms), quote(path, safe="")))
        patterns.append(rf"(?:(?<![\w/.-])|(?<=://)|(?<=:///)|(?<=\s-\w))(?:{plain})(?![\w-]|\.\w)")
        patterns.append(rf"(?<=[/\\]){re.sub(r'[^A-Za-z0-9]', '-', path)}(?![A-Za-z0-9])")
    return [re.compile(pattern) for pattern in patterns]


def masked_as_in(log: bytes, summary: str) -> str:
    """A summary may hold a secret without the lines that tell it for one, or only its start. The log has both."""
    masked = clean_lines(log, redact=True)
    secret = "\n".join(line for line, shown in zip(clean_lines(log), masked, strict=True) if line != shown)
    public = "\n".join(masked)
    words = _WORD_BREAK.split(redacted(summary))
    return "".join(MASK if word.strip() and word in secret and word not in public else word for word in words)


def with_code(text: str) -> Markup:
    """For our own sentences, which mark commands with backticks."""
    parts = without_home(redacted(text)).split("`")
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts))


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
