"""Places in source code, and the stack frames that hold them."""

import re
from collections.abc import Sequence

from boundrun.summary.rules import ON_A_DRIVE, Handler

_PLACE = re.compile(
    r"""File "(?P<file>[^"]{1,300})", line (?P<line>\d+)"""
    r"|(?:(?<=file://)|(?<=file:///)|(?<![\w./\\@+~-])(?<!file:))"
    rf"(?P<file2>(?:{ON_A_DRIVE})?[\w./\\@+~-]{{1,300}}\.[A-Za-z]\w{{0,9}})"
    r"""(?::(?:line )?|\(|["']?,? (?:on )?line )(?P<line2>\d{1,7})(?![\dx]|\.\d)"""
)


class Frames:
    def __init__(self, handlers: Sequence[Handler]) -> None:
        self._frame = [handler.test(handler.frame) for handler in handlers if handler.frame]
        self._library = [handler.test(handler.library) for handler in handlers if handler.library]

    def is_frame(self, text: str) -> bool:
        return any(test(text) for test in self._frame) or place_in(text) is not None

    def is_library(self, text: str) -> bool:
        spellings = (text, text.replace("\\", "/")) if "\\" in text else (text,)
        return any(test(spelling) for spelling in spellings for test in self._library)

    def is_own_place(self, text: str) -> bool:
        return place_in(text) is not None and not self.is_library(text)


def place_in(text: str) -> tuple[str, str] | None:
    match = _PLACE.search(text) if "." in text else None
    return match and (match["file"] or match["file2"], match["line"] or match["line2"])
