"""What may differ between two lines that say the same."""

import re
from collections.abc import Sequence

# How much is masked: what changes from run to run; also every number and path; also whatever is quoted.
VALUES_COUNT, WORDS_COUNT, FORM_COUNTS = range(3)
DIGITS = b"0123456789"

_DURATION = r"\d+(?:\.\d+)? ?(?:[nµum]s|s|secs?|seconds)\b"
_PATTERNS = (
    r"\b0x[0-9a-fA-F]{6,}|@[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"  # addresses and ids
    r"|(?<![0-9A-Za-z.])(?:(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{12,128}|\d{24,128})(?![0-9A-Za-z])"
    r"|(?:/private)?/(?:tmp|var/folders|var/tmp)/[^\s'\":]*|\b(?:\w{1,9}-of-|tmp|temp)[\w-]{0,100}\d[\w-]*|\btmp\w{6,8}\b"
    r"|\\Temp\\[^\s'\":]*"
    r"|(?<=\.\.\.)(?:[0-9a-fx]{1,16}(?=>)|[\w-]*/[\w/-]+)|(?<=0x)[0-9a-f]*(?=\.\.\.)"  # their stumps after a cut
    r"|\b(?=[a-f]*\d)[0-9a-f]{6,128}\.\.\.[0-9a-f]*"
    # A duration is a value, unless it stands where tools say how long something took.
    rf"|(?<!\S)[(\[]{_DURATION}[)\]](?=:|$)|(?<=\s)(?:in|took|[Ee]lapsed:?|[Dd]uration:?) {_DURATION}"
    r"|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.,]\d+Z?|^\W{0,3}(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d\S*"
    r"|(?<=\.)(?P<kept>[A-Za-z]\w{0,5})(?::\d+(?::\d+)?|\(\d+,\d+\))|\bline \d+|\(\d+:\d+\)"
    r"|(?:localhost|127\.0\.0\.1)(?::|', port=)\d{5}\b|\b(?:pid|PID)[ =]\d+|==\d+==|(?<=' )\(\d+\)",
    r"(?<![\w'\"‘`./\\@~-])[\w.@~-]*(?:[/\\][\w.@~-]+)+|\b(?=[a-f]*\d)[0-9a-f]{6,}\b|-?\d+(?:[.,:]\d+)*",
    r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*[`']|‘[^‘’]*’|(?:\[[^\[\]]*+){1,8}\]|(?:\{[^{}]*+){1,8}\}""",
)


def masked(text: str, depth: int = VALUES_COUNT) -> str:
    text = re.sub(_PATTERNS[0], r"\g<kept>", text)
    return " ".join(deeper(text, VALUES_COUNT, depth).split())


def deeper(text: str, done: int, depth: int) -> str:
    """For a text that is masked to the depth `done` already."""
    for pattern in _PATTERNS[done + 1 : depth + 1]:
        text = re.sub(pattern, "#", text)
    return text


def without_digits(texts: Sequence[str]) -> list[bytes]:
    """The quick form, for many lines at once."""
    return "\n".join(texts).encode(errors="replace").translate(None, DIGITS).split(b"\n") if texts else []


def without_ids(texts: list[str]) -> list[bytes]:
    return [shape.translate(None, b"abcdefABCDEF \t") for shape in without_digits(texts)]
