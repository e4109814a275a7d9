"""A file's text, as it is safe to print."""

import os
import re
import stat
from functools import cached_property

from boundrun.base.errors import UsageError
from boundrun.base.masking import redacted
from boundrun.read.change import lines_of

LARGEST_BYTES, MOST_LINES = 64 << 20, 2_000_000
_LONG_LINE = 2000
# What a terminal would act on, or what reorders the text around it. A source file is not a log, so these are spelt
# out and not played: a carriage return must not hide the code before it.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0d-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Source:
    def __init__(self, path: str, redact: bool) -> None:
        data = _load(path)
        self.path, self.bytes, self.is_binary = path, len(data), b"\0" in data
        self.unmasked = "" if self.is_binary else visible(data.decode("utf-8-sig", "backslashreplace"))
        self.text = redacted(self.unmasked) if redact else self.unmasked

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text)

    @cached_property
    def is_minified(self) -> bool:
        return 2 * sum(length for length in map(len, self.lines) if length > _LONG_LINE) > len(self.text)


def visible(text: str) -> str:
    return _CONTROLS.sub(lambda found: f"<U+{ord(found[0]):04X}>", text.replace("\r\n", "\n"))


def _load(path: str) -> bytes:
    mode = os.stat(path).st_mode
    if stat.S_ISDIR(mode):
        raise UsageError(f"{path} is a folder; name a file in it")
    if not stat.S_ISREG(mode):  # even opening one may block, or take input that was meant for someone else
        raise UsageError(f"{path} is a pipe, socket or device, not a file; for a stream use `boundrun summarize -`")
    with open(path, "rb") as file:
        data = file.read(LARGEST_BYTES + 1)
    if len(data) > LARGEST_BYTES:
        raise UsageError(f"{path} is larger than {LARGEST_BYTES >> 20} MB; for a log use `boundrun summarize`")
    if data.count(b"\n") > MOST_LINES:
        raise UsageError(f"{path} has more than {MOST_LINES:,} lines; for a log use `boundrun summarize`")
    return data
