"""Places in source code, as stack traces and compilers of any language write them."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from boundrun.summary.rules import Test

_PLACE = re.compile(
    r"""File "(?P<file>[^"]{1,300})", line (?P<line>\d+)"""
    r"|(?<![\w./\\@+~-])(?P<file2>[\w./\\@+~-]{1,300}\.[A-Za-z]\w{0,9})"
    r"""(?::(?:line )?|\(|["']?,? (?:on )?line )(?P<line2>\d{1,7})(?!\d|\.\d)"""
)
_FRAME = re.compile(
    r"""\s*(?:at |File "|from \S+:\d|#\d+ |# [./]|\d+: (?:0x|[\w<]+::)|❯ |\.\.\. \d+ (?:more|common))"""
)
_LIBRARY = re.compile(
    r"node_modules|[/\\](?:site|dist)-packages[/\\]|/lib/python\d|<frozen |\bnode:\w|\(internal/|\(<anonymous>\)"
    r"|/usr/(?:local/)?(?:lib|include|share/php|share/rubygems)|/gems/|/vendor/|\.\./(?:sysdeps|csu|nptl)/|libc\.so"
    r"|\bat (?:java|javax|jdk|sun|scala|kotlin|System|Microsoft)\.|\(Native Method\)|\.\.\. \d+ (?:more|common)"
)


class Frames:
    def __init__(self, library: Sequence[Test]) -> None:
        self._library = library

    def is_library(self, text: str) -> bool:
        return _LIBRARY.search(text) is not None or any(test(text) for test in self._library)

    def is_foreign_frame(self, text: str) -> bool:
        return is_frame(text) and self.is_library(text)


def place_in(text: str) -> tuple[str, str] | None:
    match = _PLACE.search(text) if "." in text else None
    return match and (match["file"] or match["file2"], match["line"] or match["line2"])


def is_frame(text: str) -> bool:
    return _FRAME.match(text) is not None or place_in(text) is not None
