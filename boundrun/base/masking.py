"""Hides secrets, by their shape or by the name that they stand under. In doubt it hides.

Each rule looks only at a line and at what leads to it, and none spans more than a bounded stretch. The rules are
our own, since secret scanners such as detect-secrets are tuned to raise few alarms, and pass over a short password.
"""

from __future__ import annotations

import re
from itertools import accumulate

from boundrun.base import credentials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

MASK = "[redacted]"
_LONGEST_VALUE = 1 << 15
_NAME_CHARS = 80

# The patterns below see the text in lower case.
_SECRET_WORD = re.compile(
    r"(?:pass(?:w(?:or)?d|phrase|code)?|pwd|secret|token|credential|cookie|auth(?:orization)?|sig(?:nature)?|key"
    r"|session[_-]?id)s?+(?:(?:[_-][a-z0-9]{1,20}+){0,4}+|key|\d{1,3})"
)
# Names that hold such a word and mean something else.
_HARMLESS_NAME = re.compile(
    r"(?:(?:.*[_.-])?(?:primary|foreign|sort|cache|partition|public|host)[_-]?)?keys?|.*(?:mon|tur|hot)keys?"
    r"|(?:by|com|sur)?pass|.*tokens|.*[a-z]sig|.*[_-](?:count|file|path|dir|length|size|type|name|ttl|expiry|sock|stdin|id)"
    r"(?<!session[_-]id)|test_.*"
)
_LINKED = re.compile(r"""(?:\\?["'])?+\]?+[ \t]{0,40}+(?P<sign>:=|=>|==+|=|:(?!:))[ \t]{0,40}+""")
_SPACED = re.compile(r"[ \t]{1,4}+(?![-<|&;])")
_SETS_A_NAME = re.compile(r"\b(?:set|setenv|env|arg|login \S{1,80}) $")
_SCHEME = re.compile(r"(?:bearer|basic|token|digest|negotiate|ntlm) +(?=\S)")
_QUOTED = re.compile(r"""[bru]?(\\?+["'`])((?:(?!\1)(?:\\.|[^\n]))*+)""")
_WORD = re.compile(r"(?:\\.|\S)*+")
_PARAMETER = re.compile(r"""[^\s&"']*+""")
_NO_SECRET = re.compile(
    r"(?:null|none|nil|undefined|true|false|str|string|int|bool"
    r"|\*+|\[redacted\]|\$\{?[a-z_]+\}?|<[a-z ]+>|[\[{(])?[,;]?"
)
_CODE = re.compile(r"[\w.]{1,80}[(\[].*")
_BLOCK_START = re.compile(r"(?:[|>][-+]?)?\r?")
_MARGIN = re.compile(r"(?:[^\n|]{1,80}\| |\d[\d:.tz-]{7,40} )?[ \t]*")
_BLOCK_LINES = 200

# In each the last group is the secret. The first word of a pair must be in the text for the pattern to be tried.
_VALUE = r"""("[^"\n]{1,400}"|'[^'\n]{1,400}'|[^\s-]\S{0,400})"""
_NAMED = r"(?:password|passwd|secret|token|api_?key)"
_FORMS = {
    "://": r"://[^\s/:@]{0,200}:(?![*$<{\[]|\d{1,5}/)(\S{1,400})@(?=[\w\[])|://([\w%.~-]{16,400})@",
    "bearer ": r"bearer ((?=\S{0,200}[\d._-]|\S{16})[\w.~+/=-]{6,4000})",
    "basic ": r"basic ((?=\S{0,200}[\d=])[a-z0-9+/]{8,4000}={0,2})(?!\S)",
    "mysql": r"mysql\w{0,8}\b[^\n]{0,200}? -p" + _VALUE,
    " -p ": r"(?:sshpass|login|mongo\w{0,7})\b[^\n]{0,200}? -p " + _VALUE,
    "redis-cli": r"redis-cli\b[^\n]{0,200}? -a " + _VALUE,
    "curl": r"""curl\b[^\n]{0,400}? (?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,200}:([^\s"']{1,400})""",
    "identified ": r"identified (?:with \w{1,40} )?by " + _VALUE,
    "password '": r"password ('[^'\n]{1,400}')",
    "</": rf"<[\w.-]{{0,40}}{_NAMED}[\w.-]{{0,20}}>([^<\n]{{1,4000}})</",
    "value": rf"""{_NAMED}\w{{0,40}}["']?,?\r?\s[^\n]{{0,80}}?["']?value["']? ?[:=] ?{_VALUE}""",
    "": r"(?<![\w-])(?:sg\.|ya29\.|shp[a-z]{2}_|do[opr]_v1_|dckr_pat_|hv[sb]\.|lin_api_|gl[a-z]{2,4}-|age-secret-key-)"
    r"[\w.-]{16,2000}",
}
_KEY_START = re.compile(r"-----begin [a-z0-9 ]{0,30}private key[a-z ]{0,8}-----|private-lines: \d+")
_KEY_END = re.compile(r"-----end |private-mac")
_BASE64_END = re.compile(r"""([A-Za-z0-9+/=]++)(?:\\n)?["',\s+\\]{0,8}$""", re.MULTILINE)
_KEY_LINE = re.compile(r"(?<![\w+/=.-])(?=[A-Za-z0-9+/]{64,76}\r?$)(?=\S*[A-Z])(?=\S*[a-z])\S+", re.MULTILINE)


def redacted(text: str) -> str:
    """The text with each secret replaced. Its lines stay as many as they were."""
    return _replaced(text, _secrets(text))


def redacted_words(words: Sequence[str]) -> list[str]:
    """Of a command line, where one word may name the next, and a secret may hold spaces."""
    secrets, hidden = _secrets(" ".join(words)), []
    for word, start in zip(words, accumulate((len(word) + 1 for word in words), initial=0), strict=False):
        own = [(at - start, min(end - start, len(word))) for at, end in secrets if 0 <= at - start < len(word)]
        own += _secrets(word)
        whole = [(at, end if " " in word[:at] else len(word)) for at, end in own]
        hidden.append(_replaced(word, credentials.merged(whole)))
    return hidden


def _replaced(text: str, secrets: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in secrets:
        pieces += [text[done:start], "\n".join(part and MASK for part in text[start:end].split("\n"))]
        done = end
    return "".join([*pieces, text[done:]])


def _secrets(text: str) -> list[tuple[int, int]]:
    lowered = text.encode("ascii", "replace").decode().lower()  # keeps every position
    found = [*credentials.secret_parts(text), *_by_name(lowered), *_in_keys(text, lowered)]
    found += (match.span() for match in _KEY_LINE.finditer(text))
    for pattern in (pattern for literal, pattern in _FORMS.items() if literal in lowered):
        found += (match.span(match.lastindex or 0) for match in re.finditer(pattern, lowered))
    return credentials.merged(found)


def _in_keys(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    """Whatever stands before its lines, and also if it is cut off, or all on one line."""
    done = 0
    for start in _KEY_START.finditer(lowered):
        if start.end() >= done:
            end = _KEY_END.search(lowered, start.end(), start.end() + _LONGEST_VALUE)
            done = end.start() if end else start.end() + _LONGEST_VALUE
            at = start.end()
            for number, line in enumerate(text[at:done].split("\n")):
                last_word = _BASE64_END.search(line, max(len(line) - 2 * _NAME_CHARS, 0))
                if number == 0 and len(line) > _NAME_CHARS // 4:
                    yield at, at + len(line)
                elif last_word:
                    yield at + last_word.start(1), at + last_word.end(1)
                at += len(line) + 1


def _by_name(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for word in _SECRET_WORD.finditer(text):
        link = _LINKED.match(text, word.end())
        if word.start() < done or not (link or text[word.end() : word.end() + 1] in (" ", "\t")):
            continue
        line = text[max(word.start() - _NAME_CHARS, 0) : word.start()].rpartition("\n")[2]
        before = line.rstrip("abcdefghijklmnopqrstuvwxyz0123456789_.-")
        name, sign = line[len(before) :] + word[0], link["sign"] if link else ""
        link = link or (_SPACED.match(text, word.end()) if name[0] == "-" or _SETS_A_NAME.search(before) else None)
        is_shouted = sign == "=" and name in ("pass", "key") and not before.endswith(("(", ", "))
        if link and (
            is_shouted or (before.endswith(('"', "'")) and name == "pass") or not _HARMLESS_NAME.fullmatch(name)
        ):
            for start, done in _values(text, link, sign, before, name):
                if not _NO_SECRET.fullmatch(text, start, done) and not (name.endswith("pwd") and text[start] == "/"):
                    yield start, done


def _values(text: str, link: re.Match[str], sign: str, before: str, name: str) -> Iterator[tuple[int, int]]:
    start = scheme.end() if (scheme := _SCHEME.match(text, link.end())) else link.end()
    limit = start + _LONGEST_VALUE
    line_end = newline if (newline := text.find("\n", start, limit)) >= 0 else min(limit, len(text))
    if quoted := _QUOTED.match(text, start, line_end):
        scheme = _SCHEME.match(text, quoted.start(2))
        yield scheme.end() if scheme else quoted.start(2), quoted.end(2)
    elif sign == ":" and _BLOCK_START.fullmatch(text, start, line_end):
        yield from _block(text, line_end, len(before))
    elif sign.startswith("==") or (link[0].startswith(" =") and _CODE.fullmatch(text, start, line_end)):
        return
    elif sign and before.endswith(('"', "'")) and link[0][0] not in "\\\"'":  # a whole header in quotes
        yield start, closing if (closing := text.find(before[-1], start, line_end)) >= 0 else line_end
    elif link[0].startswith(" =") or (sign == ":" and _takes_the_line(before, name)):
        yield start, line_end
    elif word := (_PARAMETER if before.endswith(("?", "&")) else _WORD).match(text, start, line_end):
        yield word.span()


def _takes_the_line(before: str, name: str) -> bool:
    """Not in the middle of a sentence, as in "unexpected token: }", nor of a JSON object."""
    is_in_sentence = before.endswith(" ") and before[-2:-1].isalpha() and not re.search("pass|cookie|auth", name)
    return not (is_in_sentence or before.endswith('"'))


def _block(text: str, at: int, column: int) -> Iterator[tuple[int, int]]:
    """A YAML value on the lines that are indented under its name."""
    for _ in range(_BLOCK_LINES):
        margin = _MARGIN.match(text, at + 1)
        if not margin or not text.startswith("\n", at) or len(margin[0]) <= column:
            return
        at = newline if (newline := text.find("\n", margin.end())) >= 0 else len(text)
        yield margin.end(), at
