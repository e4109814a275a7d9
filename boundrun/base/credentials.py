"""Finds what surely is a credential, so that it can be shown uncut. Masking hides these and more."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

_SECRET_VALUE = r"""["']?[ \t]{0,3}[:=][ \t]{0,3}["']?((?=[\w/+.~-]{0,200}\d)[A-Za-z0-9][\w/+.~-]{15,2000}={0,2})"""

# Each pattern starts with its literal, which is what is searched for. A group, if any, is the secret part.
_KINDS = {
    "AKIA": r"AKIA[0-9A-Z]{16}\b",
    "ASIA": r"ASIA[0-9A-Z]{16}\b",
    "gh": r"gh[pousr]_[A-Za-z0-9_]{20,2000}",
    "github_pat_": r"github_pat_\w{20,300}",
    "glpat-": r"glpat-[\w.-]{20,300}",
    "xox": r"xox[abeoprs][-.][A-Za-z0-9.-]{10,300}",
    "xapp-": r"xapp-\d-[A-Za-z0-9-]{10,300}",
    "hooks.slack.com/": r"hooks\.slack\.com/\w{1,20}/([\w/]{20,200})",
    "k_live_": r"k_live_(?<=[sr]k_live_)[A-Za-z0-9]{10,300}",
    "k_test_": r"k_test_(?<=[sr]k_test_)[A-Za-z0-9]{10,300}",
    "whsec_": r"whsec_[A-Za-z0-9+/]{20,300}",
    "sk-": r"sk-(?<![A-Za-z0-9]sk-)(?=ant-|proj-|[\w-]{0,300}[A-Z0-9])[\w-]{20,400}",
    "AIza": r"AIza[\w-]{35}",
    "npm_": r"npm_[A-Za-z0-9]{36}\b",
    "pypi-Ag": r"pypi-Ag[\w-]{40,2000}",
    "hf_": r"hf_[A-Za-z0-9]{34}\b",
    "eyJ": r"eyJ(?<![\w-]eyJ)[\w-]{8,1000}\.eyJ[\w-]{8,4000}\.[\w-]{8,1000}",
    "://": r"://[^\s/:@]{0,200}:(?![*$<{\[]|x{3})([^\s/@]{1,400})@",
    "Bearer ": r"Bearer ((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,4000}={0,2})",
    "PRIVATE KEY-----": r"PRIVATE KEY-----(?=\s{0,2}\S{40})((?:(?:\r?\n|\\n)[A-Za-z0-9+/=]{2,100}){1,200})",
    **{word: word + _SECRET_VALUE for word in ("assword", "ASSWORD", "ecret", "ECRET", "oken", "OKEN")},
    **{word: word + _SECRET_VALUE for word in ("api_key", "API_KEY", "access_key", "ACCESS_KEY", "AccessKey")},
    **{word: word + _SECRET_VALUE for word in ("secret_key", "SECRET_KEY")},
}

# Each credential's line matches one of these, in lower case and without digits.
# Each costs a pass over the text, so kinds that share a rare character share a hint.
HINTS = (
    *(rb"ia(?<=a[ks]ia)", rb"x(?:ox|app-)", rb"sk-(?<![a-z]sk-)", rb"://[^/@\n]{0,600}@"),
    rb"_(?:(?<=gh[pousr]_)|(?<=github_)pat_|(?<=k_)(?:live|test)_|(?<=whsec_)|(?<=hf_)|(?<=npm_)[a-z]*+(?!_))",
    *(rb"glpat-", rb"hooks\.slack", rb"za(?<=aiza)", rb"pypi-ag", rb"j(?<=eyj)", rb"bearer "),
    *(word + rb"""(?:["']?[ \t]{0,3}[:=]|-----)""" for word in (rb"ke[ny]", rb"word", rb"cret")),
)


@cache
def _pattern(literal: str) -> re.Pattern[str]:
    return re.compile(_KINDS[literal])


def _matches(text: str, literals: Iterable[str] = _KINDS) -> Iterator[re.Match[str]]:
    for literal in literals:
        at = text.find(literal)
        if at >= 0:
            yield from _pattern(literal).finditer(text, at)


def _secret(match: re.Match[str]) -> tuple[int, int]:
    start, end = match.span(match.lastindex or 0)
    return (start - 1 if match[0].startswith("k_") else start), end


def candidates(shapes: list[bytes]) -> Iterator[tuple[bytes, list[str]]]:
    """Of lines without their digits, those that may hold a credential, with the literals of its possible kinds."""
    text = b"\n".join([*shapes, b""])
    lowered, found = text.lower(), set()
    for hint in HINTS:
        search, end = re.compile(hint).search, 0
        while match := search(lowered, end):
            end = text.find(b"\n", match.start())
            found.add(text[text.rfind(b"\n", 0, match.start()) + 1 : end])
    pairs = ((shape, list(filter(shape.decode("latin-1").__contains__, _KINDS))) for shape in found)
    return (pair for pair in pairs if pair[1])


def spans(text: str, literals: Iterable[str] = _KINDS) -> list[tuple[int, int]]:
    """Where each credential stands, in order. A URL with a password counts as a whole."""
    found = []
    for match in _matches(text, literals):
        start, end = _secret(match)
        if match[0].startswith("://"):
            before, after = text[max(0, match.start() - 30) : match.start()], text[end : end + 300]
            start = match.start() - len(re.split(r"[^\w+]", before)[-1])
            end += len(re.split(r"""[\s"']""", after, maxsplit=1)[0])
        found.append((start, end))
    return merged(found)


def secret_parts(text: str) -> Iterator[tuple[int, int]]:
    return map(_secret, _matches(text))


def merged(found: list[tuple[int, int]]) -> list[tuple[int, int]]:
    apart: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]))
        else:
            apart.append((start, end))
    return apart
