"""Bytes as a terminal would have shown them: no escape codes, no overdrawn progress."""

import re

from boundrun.summary.text import CUT

# No sequence may span a newline, since line numbers have to match the log's.
_ESCAPE = re.compile(
    rb"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|[\]P^_X][^\x07\x1b\n]{0,4096}(?:\x07|\x1b\\)|[ -/]{0,4}[0-~])"
)
# Progress that is redrawn by moving to the first column, not by a carriage return.
_TO_FIRST_COLUMN = (b"\x1b[1G", b"\x1b[0G", b"\x1b[G")
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32), 127])
_WIDE_CONTROLS = re.compile("[\x80-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]")
_OVERDRAWN_ALARM = re.compile(rb"(?i)\b(?:error|fatal|failed)\b(?!\W{1,2}\d)")


def clean_lines(data: bytes, redact: bool = False) -> list[str]:
    """One text for each LF-separated line of the data."""
    text = decoded(cleaned(data))
    if redact:
        from boundrun.summary.credentials import masked

        text = masked(text)
    return text.split("\n")


def decoded(data: bytes) -> str:
    text = data.decode(errors="replace")
    return text if text.isascii() else _WIDE_CONTROLS.sub("", text)


def cleaned(data: bytes) -> bytes:
    if b"\x1b" in data:
        for move in _TO_FIRST_COLUMN:
            data = data.replace(move, b"\r")
        data = _ESCAPE.sub(b"", data)
    if b"\b\b" in data:
        data = b"\n".join([_rubbed_out(line) if b"\b\b" in line else line for line in data.split(b"\n")])
    data = data.translate(None, _CONTROLS)
    if b"\r" not in data:
        return data
    data = data.replace(b"\r\n", b"\n")
    pieces, done = [], 0
    while (at := data.find(b"\r", done)) >= 0:
        start = data.rfind(b"\n", done, at) + 1 or done
        end = data.find(b"\n", at)
        end = len(data) if end < 0 else end
        pieces += [data[done:start], _last_drawn(data[start:end])]
        done = end
    return b"".join([*pieces, data[done:]])


def _rubbed_out(line: bytes) -> bytes:
    """Progress that is redrawn by backspaces."""
    shown = bytearray()
    for text, backspaces in re.findall(rb"([^\x08]*)(\x08*)", line.rstrip(b"\b\r")):
        shown += text
        del shown[max(len(shown) - len(backspaces), 0) :]
    return bytes(shown)


def _last_drawn(line: bytes) -> bytes:
    """What was written last, and before it an error that a progress bar drew over."""
    earlier, _, last = line.rstrip(b"\r ").rpartition(b"\r")
    if (b"rror" in earlier or b"RROR" in earlier or b"atal" in earlier) and not _OVERDRAWN_ALARM.search(last):
        for drawn in reversed(earlier.split(b"\r")):
            if _OVERDRAWN_ALARM.search(drawn):
                return b"%s %s %s" % (drawn.rstrip(), CUT.encode(), last)
    return last
