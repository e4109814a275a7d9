"""How alarming a line sounds, in any tool's output and in the main human languages."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

NONE, WARNING, WEAK, STRONG = range(4)

_FOREIGN = (
    "fehler|fehlgeschlagen|ausnahme|erreur|échec|échoué|errore|fallito|erro|falha|falhou|fallo|falló|fallid[oa]|"
    "excepción|exceção|fout|mislukt|błąd|hata|ошибк[аиу]|сбой|не удалось|исключение|помилка"
)
_UNSPACED = "错误|錯誤|失败|失敗|异常|異常|致命|エラー|例外|오류|에러|실패|예외"
_MARKS = "✗✘✕✖×❌⨯"

# A line with none of these, in lower case, is not alarming: only the others are looked at closely.
STEMS = (
    *("err", "fail", "fatal", "panic", "exception", "traceback", "warn", "deprecat", "abort", "assert", "crash"),
    *("not", "n't", "unable", "undefined", "unresolved", "unknown", "invalid", "illegal", "denied", "refused"),
    *("timeout", "timed", "killed", "fault", "dumped", "missing", "expect", "conflict", "reject", "such", "space"),
    *("memory", "critical", "severe", "mismatch", "broken", "violat", "exceed", "overflow", "deadlock", "corrupt"),
    *("unauthori", "forbidden", "unrecogni", "unsupported", "sigsegv", "sigill", "sigbus", "caused", "problem"),
    *("exit", "found", "sigabrt"),
    *("fehl", "ausnahme", "échec", "échou", "fall", "falh", "exce", "fout", "mislukt", "błąd", "hata"),
    *("ошибк", "сбой", "удалось", "исключение", "помилка", *_UNSPACED.split("|"), *_MARKS),
)

_PASSED = re.compile(
    r"\s*(?:[✓✔√☑✅○↓]|ok\b|\[ *(?:OK|ok|PASS|RUN) *\]|\(pass\)|PASS(?:ED)?\b|--- (?:PASS|SKIP)|=== RUN)"
)
_ENDS_PASSED = re.compile(
    r"(?:\.\. ?(?:ok|OK|[Pp]assed|skipped)|\bPASS(?:ED)?\b[ |]*+(?:\[ *\d+%\]|\([^()]*\))?"
    r"|\[ *OK *\]| passed \(.{1,20}\)\.?)\s*$"
)
_COUNT_OF_NONE = re.compile(
    r"(?i)\b(?:0|no|zero|without|keine|aucune|sans|sin|sem|без) (?:\w+ )?(?:errors?|fail\w*|warnings?|problems?|"
    r"exceptions?|crash\w*|conflicts?|fehler|erreurs?|errores|erros|ошиб\w+)\b(?!:)"
    r"""|(?:errors?|fail\w{0,4}|warnings?|exceptions?)["']?\s{0,20}[:=]?\s{0,20}(?:0\b(?!\.\d*[1-9]|x)|null|none|false|\[\])"""
)
# An alarm word inside a path, a flag or a longer name means nothing.
_BEFORE, _AFTER = r"(?<![\w/\\.$@=-])", r"(?![\w/\\=-]|\.\w)"
_STRONG = re.compile(
    rf"{_BEFORE}(?:(?:[Ff]atal(?: [Ee]rror)?|[Ee]rror|panic|Failure|Failed|Exception|Caused by)"
    rf"(?: ?\[[^\]]{{1,40}}\]| ?\([^)]{{1,40}}\)| [A-Z]{{0,6}}\d{{1,6}})? ?[:!](?!:)"
    rf"|(?:ERROR|FATAL|FAIL|FAILED|FAILURE|PANIC|CRITICAL|SEVERE|ABORTED|CRASH(?:ED)?|ERR!?){_AFTER}"
    r"|Traceback \(|Segmentation fault|core dumped|SIG(?:SEGV|ABRT|BUS|ILL)\b|[Oo]ut of memory|panicked at"
    r"|undefined (?:reference|symbol)|command not found|No such file or directory|Permission denied|No space left"
    r"|[Aa]ssertion\b.{0,200}\bfailed|[Uu]n(?:handled|caught) (?:[Ee]xception|[Ee]rror|[Rr]ejection))"
    r"|[a-z](?:Error|Exception)(?: \[\w+\])?(?::(?!:)|$)|\[(?i:error|fatal|failed|fail)\]"
    rf"""|(?i:level|severity)"?[=:] ?"?(?i:error|fatal|crit)|^\W{{0,12}}(?:not ok\b|[{_MARKS}] |\(fail\))"""
    r"|^[\s>*!-]{0,8}(?:[Ee]rror|Fatal|Failed|Failure|Exception|Killed|Aborted)(?:\s|$)"
)
_STRONG_FOREIGN = rf"(?i)(?:\b(?:{_FOREIGN})(?: \w+)?|{_UNSPACED}) ?[:：!\]】]|^\W{{0,4}}(?:{_FOREIGN})\b"
_WEAK = re.compile(
    rf"{_BEFORE}(?:errors?|errored|fail(?:s|ed|ing|ures?)?|fatal|panic|exceptions?|abort(?:ed|ing)?|crash(?:ed)?|cannot"
    r"|can't|couldn't|(?:could|can|did|does|was|is) ?n[o']t \w+|not (?:found|available|defined"
    r"|permitted|allowed|supported)"
    r"|exit(?:ed|ing)? (?:with )?(?:code|status):? [1-9]\d*|no \w+ found"
    r"|unable to|undefined|unresolved|unknown|invalid|illegal|denied|refused|timeout|timed out"
    r"|killed|missing|unexpected"
    r"|expected|expecting|conflicts?|rejected|no such|mismatch(?:ed)?|broken|violat\w+|exceed(?:s|ed)|overflow|deadlock"
    rf"|corrupt\w*|unauthori[sz]ed|forbidden|unrecogni[sz]ed|unsupported|assert(?:ion)?|problems?|{_FOREIGN}){_AFTER}"
    rf"|{_UNSPACED}|[{_MARKS}]|\b(?:errors?|fail\w*)=[1-9]"
)
_WARNING = re.compile(rf"{_BEFORE}(?:warn(?:ings?)?|deprecated){_AFTER}|[a-z]warning:")
# Far quicker than _STRONG, and within the first _LEAD characters of all that it matches.
_LEAD = 16
_STRONG_STEM = re.compile(
    "err|fa[it]|panic|exception|c(?:aused|rit|rash|ore d|ommand n)|severe|a(?:bort|ssertion)|traceback"
    f"|s(?:egm|ig)|memory|un[dhc]|no[t ]|denied|killed|[{_MARKS}]"
)
_FOREIGN_STEM = re.compile(r"fehl|ausnahme|erreur|erro(?!r\b|rs)|fal[lh]|fout|mislukt|hata")
_SAYS_WARNING = re.compile(r"(?i)(?:^|[\s\[:])(?:\w*warning(?: ?\[.{1,40}\])?[:\]]|warn\b)")
_SAYS_ROUTINE = re.compile(r"\b(?:INFO|DEBUG|TRACE)\b|\[(?:info|debug)\]")


def with_stems(words: Iterable[bytes]) -> set[bytes]:
    """Those of the words that could make a line alarming."""
    listed = list(words)
    lowered = b"\n".join(listed).decode().lower()
    found = set()
    for stem in STEMS if not lowered.isascii() else filter(str.isascii, STEMS):
        at = lowered.find(stem)
        while at >= 0:
            found.add(at)
            at = lowered.find(stem, at + 1)
    starts = list(accumulate((len(word) + 1 for word in lowered.split("\n")), initial=0))
    return {listed[bisect_right(starts, at) - 1] for at in found}


def says_passed(line: str) -> bool:
    if _PASSED.match(line):
        return True
    may = ".." in line or "PASS" in line or "OK" in line or " passed (" in line
    return may and _ENDS_PASSED.search(line, max(len(line) - 120, 0)) is not None


def _may_be_foreign(lowered: str) -> bool:
    """That pattern is slow to compile, and few logs need it."""
    return not lowered.isascii() or _FOREIGN_STEM.search(lowered) is not None


def level(line: str) -> int:
    found = NONE if says_passed(line) else _sound_of(line)
    if found == NONE:
        return NONE
    without_counts = _COUNT_OF_NONE.sub("", line)
    return found if without_counts == line else _sound_of(without_counts)


def is_strong(line: str) -> bool:
    """Spares the search for weaker alarms, which takes longest."""
    return _strong_alarm(line, line.lower()) is not None and level(line) == STRONG


def _strong_alarm(line: str, lowered: str) -> re.Match[str] | None:
    stem = _STRONG_STEM.search(lowered)
    # Lower case is longer for a few letters, and then the stem's place is not the line's.
    strong = stem and _STRONG.search(line, max(stem.start() - _LEAD, 0) if len(lowered) == len(line) else 0)
    return strong or (re.search(_STRONG_FOREIGN, line) if _may_be_foreign(lowered) else None)


def _sound_of(line: str) -> int:
    lowered = line.lower()
    if strong := _strong_alarm(line, lowered):
        # The line's own level, stated before the alarm word, has the last word.
        before = line[: strong.start() + 1]
        return WARNING if _SAYS_WARNING.search(before) else WEAK if _SAYS_ROUTINE.search(before) else STRONG
    if ("warn" in lowered or "deprecated" in lowered) and _WARNING.search(lowered):
        return WARNING
    return WEAK if _WEAK.search(lowered) else NONE
