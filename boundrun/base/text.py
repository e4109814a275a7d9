"""Text helpers that every run needs, and that therefore import nothing until they must."""

CUT = "[...]"
MOST_VIEW_BYTES = 24_000  # of `show` and `read`: with its frame, it passes every host's usual cut
_OURS = ("[boundrun]", "[... ")
_THEIRS = "[output] "


def printable(text: str, redact: bool = False) -> str:
    """Someone else's text as part of one of our lines: no control character survives."""
    if redact:
        from boundrun.base.masking import redacted

        text = redacted(text)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else " " if char.isspace() else "?" for char in text)


def fit(text: str, size: int) -> str:
    """At most `size` bytes of the text, with the cut marked and no credential cut in two."""
    data = text.encode()
    if len(data) <= size:
        return text
    from boundrun.base.credentials import spans

    end = len(data[: max(0, size - len(CUT))].decode(errors="ignore"))
    end = next((start for start, stop in spans(text[: end + 4000]) if start < end < stop), end)
    return text[:end] + CUT


def marked(line: str) -> str:
    """A line of output must not pass for one of ours."""
    return _THEIRS + line if line.lstrip().startswith(_OURS) else line
