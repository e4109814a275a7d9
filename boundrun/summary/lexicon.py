"""What is alarming, in any tool's output and in the main human languages. Every stage asks here.

The patterns are built from the words, and so are the stems by which a search over bytes finds the lines to try them
on. A log's size therefore never changes which words count.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, compress
from operator import not_

NONE, WARNING, WEAK, STRONG = range(4)

# Strong before a colon, in capitals, in brackets and at the start of a line; weak elsewhere.
_LABELS = "error|fatal|panic|failed|failure|fail|exception|aborted|crashed|crash|killed"
_SHOUTED = "critical|severe|err"  # strong in capitals alone
_PHRASES = (
    "traceback (|segmentation fault|core dumped|sigsegv|sigabrt|sigbus|sigill|out of memory|oomkilled|panicked at|"
    "undefined reference|undefined symbol|command not found|no such file or directory|permission denied|no space left|"
    "caused by:|unhandled exception|unhandled error|unhandled rejection|uncaught exception|uncaught error"
)
_WEAK_WORDS = (
    "errors|errored|fails|failing|failures|exceptions|abort|aborting|cannot|can't|not found|not available|not defined|"
    "not permitted|not allowed|not supported|unable to|undefined|unresolved|unknown|invalid|illegal|denied|refused|"
    "timeout|timed out|missing|unexpected|expected|expecting|conflict|conflicts|rejected|no such|mismatch|mismatched|"
    "broken|violation|violations|violates|exceeds|exceeded|overflow|deadlock|corrupt|corrupted|unauthorized|"
    "unauthorised|forbidden|unrecognized|unrecognised|unsupported|assert|assertion|problem|problems"
)
_WARNINGS = "warn|warning|warnings|deprecated"
_FOREIGN = (
    "fehler|fehlgeschlagen|ausnahme|erreur|échec|échoué|errore|fallito|erro|falha|falhou|fallo|falló|fallido|fallida|"
    "excepción|exceção|fout|mislukt|błąd|hata|ошибка|ошибки|ошибку|сбой|не удалось|исключение|помилка"
)
_UNSPACED = "错误|錯誤|失败|失敗|异常|異常|致命|エラー|例外|오류|에러|실패|예외"
_MARKS = "✗✘✕✖×❌⨯"
# Errors that only a number tells. Each starts with five literals, by which a large log is searched quickly.
NUMBERED = (r'level": ?[56]0\b', r'HTTP/[\d.]{1,3}" 5\d\d\b', r'tatus(?:_?[cC]ode)?"?[=:] ?"?5\d\d\b')


def _stems(*tables: str) -> list[str]:
    """The longest word of each entry, unless a shorter stem finds it anyway."""
    words = {max(entry.split(), key=len) for table in tables for entry in table.split("|")}
    return sorted(word for word in words if not any(other in word for other in words - {word}))


STRONG_STEMS = _stems(_LABELS, _SHOUTED, _PHRASES, _FOREIGN, _UNSPACED, "|".join(_MARKS), "assertion")
_STEMS = _stems("|".join(STRONG_STEMS), _WEAK_WORDS, _WARNINGS, "not|n't|exit")

# An alarm word inside a path, a flag or a longer name means nothing.
_BEFORE, _AFTER = r"(?<![\w/\\.$@=-])", r"(?![\w/\\=-]|\.\w)"
_CODE = r"(?: ?\[[^\]]{1,40}\]| ?\([^)]{1,40}\)| [a-z]{0,6}\d{1,6})?"
_STRONG = re.compile(  # in lower case
    rf"{_BEFORE}(?:(?:{_LABELS}){_CODE} ?[:!](?!:)|{_PHRASES.replace('(', '[(]')}|assertion\b.{{0,200}}\bfailed)"
    rf"""|[\[(](?:{_LABELS})[\])]|(?:level|severity)"?[=:] ?"?(?:{_LABELS}|critical)"""
)
_STRONG_AT_START = re.compile(rf"\W{{0,12}}(?:not ok\b|[{_MARKS}] )|[\s>*!-]{{0,8}}(?:error|{_LABELS.title()})(?:\s|$)")
_STRONG_AS_WRITTEN = re.compile(  # the set of first letters lets the search skip all others
    rf"(?=[A-Zlt])(?:{_BEFORE}(?:{_LABELS.upper()}|{_SHOUTED.upper()}){_AFTER}"
    rf"|(?<=[a-z])(?:Error|Exception)(?: \[\w+\])?(?::(?!:)|$)|{'|'.join(NUMBERED)})"
)
_STRONG_FOREIGN = rf"(?:\b(?:{_FOREIGN})(?: \w+)?|{_UNSPACED}) ?[:：!\]】]|^\W{{0,4}}(?:{_FOREIGN})\b"
_WEAK = re.compile(
    rf"{_BEFORE}(?:{_LABELS}|{_WEAK_WORDS}|{_FOREIGN}|(?:could|can|did|does|was|is) ?n[o']t \w+|no \w+ found"
    rf"|exit(?:ed|ing)? (?:with )?(?:exit )?(?:code|status):? [1-9]\d*){_AFTER}"
    rf"|{_UNSPACED}|[{_MARKS}]|\b(?:errors?|fail\w*)=[1-9]"
)
_WARNING = re.compile(rf"(?=[wd])(?:{_BEFORE}(?:{_WARNINGS}){_AFTER}|(?<=[a-z])warning:)")
_IS_FOREIGN = re.compile(rf"{_FOREIGN.replace('erro|', 'erro(?!r)|')}|{_UNSPACED}")
_COUNT_OF_NONE = re.compile(
    r"(?i)\b(?:0|no|zero|without|keine|aucune|sans|sin|sem|без) (?:\w+ )?(?:errors?|fail\w*|warnings?|problems?|"
    r"exceptions?|crash\w*|conflicts?|fehler|erreurs?|errores|erros|ошиб\w+)\b(?!:)"
    r"""|(?:errors?|fail\w{0,4}|warnings?|exceptions?)["']?\s{0,20}[:=]?\s{0,20}(?:0\b(?!\.\d*[1-9]|x)|null|none|false|\[\])"""
)
_SAYS_WARNING = re.compile(r"(?i)(?:^|[\s\[:])(?:\w*warning(?: ?\[.{1,40}\])?[:\]]|warn\b)")
_SAYS_ROUTINE = re.compile(r"\b(?:INFO|DEBUG|TRACE)\b|\[(?:info|debug)\]")
_STARTS_PASSED = re.compile(
    r"\s*(?:[✓✔√☑✅○↓]|ok\b|\[ *(?:OK|ok|PASS|RUN) *\]|\(pass\)|PASS(?:ED)?\b|--- (?:PASS|SKIP)|=== RUN)"
)
_ENDS_PASSED = re.compile(
    r"(?:\.\. ?(?:ok|OK|[Pp]assed|skipped|ignored)(?: [\d.]{1,20} ?\w+| \(\w{1,9}\)| {2,9}[\d.]+ sec)?"
    r"|\[ *OK *\]| passed \(.{1,20}\)\.?"
    r"|\b(?:PASS(?:ED)?|SKIPPED|XFAIL|XPASS)\b[ |]*+(?:\([^()]*\) *+)?(?:\[ *\d+%\])?)\s*$"
)
_ENDING_CHARS = 200  # in which a test's outcome stands, with its reason
_VALUE = re.compile(
    r"(?i)\W{0,8}(?:expected|actual|received|got|want(?:ed)?|left|right|have|but (?:was|got)|which is|found|help|hint"
    r"|did you mean|reason)\b"
)
# Behind a margin of one character, or a line number.
_DIFFERENCE = re.compile(r"(?:\w\s)?\s*(?:[-+](?![-+]{2})|\d+ +[-+] )")
_SERVING = re.compile(
    r"(?i)\b(?:listening|serving|ready|running|started|local:|available)\b.{0,40}?(?:\bport \d|:\d{2,5}\b)"
    r"|local: +https?://|^\W*https?://(?:localhost|127\.0\.0\.1)\S*$"
)


def level(line: str) -> int:
    found = NONE if says_passed(line) else _sound_of(line)
    if found == NONE:
        return NONE
    without_counts = _COUNT_OF_NONE.sub("", line)
    return found if without_counts == line else _sound_of(without_counts)


def _sound_of(line: str) -> int:
    lowered = line.lower()
    strong = _STRONG_AT_START.match(line) or _STRONG_AS_WRITTEN.search(line) or _STRONG.search(lowered)
    if strong := strong or (_IS_FOREIGN.search(lowered) and re.search(_STRONG_FOREIGN, lowered)):
        before = line[: strong.start() + 1]  # the line's own level, stated before the alarm, has the last word
        return WARNING if _SAYS_WARNING.search(before) else WEAK if _SAYS_ROUTINE.search(before) else STRONG
    return WARNING if _WARNING.search(lowered) else WEAK if _WEAK.search(lowered) else NONE


def with_stems(words: Iterable[bytes]) -> set[bytes]:
    """Those of the words that could make a line alarming. Besides these only NUMBERED can."""
    listed = list(words)
    lowered = b"\n".join(listed).decode(errors="replace").lower()
    found = set()
    for stem in filter(str.isascii, _STEMS) if lowered.isascii() else _STEMS:
        at = lowered.find(stem)
        while at >= 0:
            found.add(at)
            at = lowered.find(stem, at + 1)
    starts = list(accumulate((len(word) + 1 for word in lowered.split("\n")), initial=0))
    return {listed[bisect_right(starts, at) - 1] for at in found}


def holding(words: set[bytes], lines: list[bytes]) -> list[bytes]:
    return list(compress(lines, map(not_, map(words.isdisjoint, map(bytes.split, lines)))))


def may_be_numbered(shapes: bytes) -> bool:
    """By a text without its digits."""
    return any(pattern[:5].encode() in shapes for pattern in NUMBERED)


def numbered_in(text: bytes) -> set[bytes]:
    """The lines."""
    starts = (found.start() for pattern in NUMBERED for found in re.finditer(pattern.encode(), text))
    return {text[text.rfind(b"\n", 0, at) + 1 : text.find(b"\n", at) % (len(text) + 1)] for at in starts}


def says_passed(line: str) -> bool:
    """Or was skipped. Whatever else is in a test's name, it is no alarm then."""
    if _STARTS_PASSED.match(line):
        return True
    may = ".." in line or "PASS" in line or "OK" in line or " passed (" in line or "SKIP" in line or "XFAIL" in line
    return may and _ENDS_PASSED.search(line, max(len(line) - _ENDING_CHARS, 0)) is not None


def states_a_value(line: str) -> bool:
    return bool(_VALUE.match(line) or _DIFFERENCE.match(line))


def is_a_difference(line: str) -> bool:
    return _DIFFERENCE.match(line) is not None


def is_serving(line: str) -> bool:
    """It says where a server listens."""
    return _SERVING.search(line) is not None
