"""Bytes as a terminal would have shown them: no escape codes, no overdrawn progress."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from boundrun.base.lead import lead_in
from boundrun.base.text import CUT

# No sequence may span a newline, since line numbers have to match the log's.
_ESCAPE = re.compile(
    rb"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|[\]P^_X][^\x07\x1b\n]{0,4096}(?:\x07|\x1b\\)|[ -/]{0,4}[0-~])"
)
# Progress that is redrawn by moving to the first column, not by a carriage return.
_TO_FIRST_COLUMN = re.compile(rb"\x1b\[[01]?G")
_BACKSPACE, _RETURN = b"\b\r"  # as numbers, which are found faster
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32), 127])
_WIDE_CONTROLS = re.compile("[\x80-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]")
# The same in UTF-8, in which a search for them is ten times as fast.
_WIDE_STARTS = (rb"\xc2[\x80-\x9f]", rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])", rb"\xef\xbb\xbf")
SAMPLE_BYTES = 1 << 16
_RETURNS_PER_FEED, _PROGRESS_WORDINGS = 50, 8
_NOT_LETTERS = bytes(byte for byte in range(256) if byte != 13 and not bytes([byte]).isalpha())
_ALARM_STEM = re.compile(rb"rror|RROR|atal")
_OVERDRAWN_ALARM = re.compile(rb"(?i)\b(?:error|fatal|failed)\b(?!\W{1,2}\d)")


def clean_lines(data: bytes, redact: bool = False, before: bytes = b"") -> list[str]:
    """One text for each LF-separated line of the data. `before` are the lines that precede it in its log."""
    if not redact:
        return decoded(cleaned(data)).split("\n")
    from boundrun.base.masking import redacted

    lead = lead_in(before)
    return redacted(decoded(cleaned(lead + data))).split("\n")[lead.count(b"\n") :]


def decoded(data: bytes) -> str:
    text = data.decode(errors="replace")
    is_suspect = not text.isascii() and any(re.search(start, data) for start in _WIDE_STARTS)
    return _WIDE_CONTROLS.sub("", text) if is_suspect else text


def without_escapes(data: bytes) -> bytes:
    return _ESCAPE.sub(b"", _TO_FIRST_COLUMN.sub(b"\r", data)) if b"\x1b" in data else data


def has_bare_returns(start: bytes) -> bool:
    """Whether a log's lines end in CR alone, by its first SAMPLE_BYTES. Redrawn progress has few wordings, and ends."""
    returns, feeds = start.count(b"\r"), start.count(b"\n")
    if returns <= feeds * _RETURNS_PER_FEED:
        return False
    wordings = set(start.translate(None, _NOT_LETTERS).split(b"\r"))
    return (
        len(wordings) > _PROGRESS_WORDINGS
        or (not feeds and len(wordings) > 2 and start.endswith(b"\r"))
        or (not feeds and len(start) == SAMPLE_BYTES)
    )


def with_line_feeds(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, but LF for CR in a log whose lines end in that."""
    rest, start = iter(chunks), b""
    while len(start) < SAMPLE_BYTES and (chunk := next(rest, None)) is not None:
        start += chunk
    is_bare = has_bare_returns(start[:SAMPLE_BYTES])
    return (chunk.replace(b"\r", b"\n") if is_bare else chunk for chunk in chain([start], rest))


def cleaned(data: bytes) -> bytes:
    return as_drawn(without_escapes(data))


def as_drawn(data: bytes) -> bytes:
    if _BACKSPACE in data:
        data = b"\n".join([_rubbed_out(line) if _BACKSPACE in line else line for line in data.split(b"\n")])
    data = data.translate(None, _CONTROLS)
    if _RETURN not in data:
        return data
    *ended, last = data.split(b"\n")
    lines = [*(line.removesuffix(b"\r") for line in ended), last]
    return b"\n".join([_last_drawn(line) if _RETURN in line else line for line in lines])


def _rubbed_out(line: bytes) -> bytes:
    """Progress that is redrawn by backspaces."""
    if b"\b\b" not in line:  # a single one overstrikes, as for bold
        return line
    shown = bytearray()
    for text, backspaces in re.findall(rb"([^\x08]*)(\x08*)", line.rstrip(b"\b\r")):
        shown += text
        del shown[max(len(shown) - len(backspaces), 0) :]
    return bytes(shown)


def _last_drawn(line: bytes) -> bytes:
    """What was written last, and before it an error that a progress bar drew over."""
    earlier, _, last = line.rstrip(b"\r ").rpartition(b"\r")
    if _ALARM_STEM.search(earlier) and not _OVERDRAWN_ALARM.search(last):
        for drawn in reversed(earlier.split(b"\r")):
            if _OVERDRAWN_ALARM.search(drawn):
                return b"%s %s %s" % (drawn.rstrip(), CUT.encode(), last)
    return last
