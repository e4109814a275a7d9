"""Every built-in pattern against long runs of its own pieces, to see that its time grows only with the length.

The pieces come from the pattern's syntax tree and from recorded lines that it matches. It takes some minutes.
Arguments, if any, pick the patterns whose titles contain one of them.
"""

import ast
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import Any

from pattern_attacks import attacks, parsed

import boundrun
from boundrun.base import credentials
from boundrun.base.clean import clean_lines
from boundrun.handlers import CUES
from boundrun.rules.catalogue import built_in
from boundrun.summary import incidental, lexicon

SHORT, LONG = 2000, 32_000
# Linear is 16 times, quadratic 256. Below the floor, the time is too small to judge or to matter.
MOST_GROWTH, FLOOR_S = 60, 0.002
GIVE_UP_S = 0.3
RECORDED_LINES = 3
NOT_PATTERNS = ("name", "kind", "severity")
ROOT = Path(boundrun.__file__).parent
_CALL = re.compile(r"re\.(compile|match|fullmatch|search|sub|subn|split|findall|finditer)")
# Handed to a function that only matches them, or searched for only in the last few characters of a line.
MATCHED_ELSEWHERE = ("base.jsonc._GAP", "base.jsonc._REST_OF_LINE", "base.masking._BASE64_END")
# The benchmark has to catch these, or its verdict on the others means nothing.
KNOWN_SLOW = [(r"\s+$", True), (r"at .* in .*:\d+$", False), (r"(?:\w+ ?)+$", False), (r"\[[^\]]*\]", True)]

Test = Callable[[str], object]


def patterns() -> Iterator[tuple[str, str, Test]]:
    for name in CUES:
        handler = built_in(name)
        for number, declaration in enumerate((handler, *handler.blocks)):
            for field, text in vars(declaration).items():
                if text and isinstance(text, str) and field not in NOT_PATTERNS:
                    yield f"{name}{f'.blocks[{number - 1}]' * bool(number)}.{field}", text, re.compile(text).match
    for text in (*credentials.HINTS, *lexicon.NUMBERED, *incidental._PATTERNS):  # these reach `re` through a variable
        yield "a pattern in a table", *as_test(re.compile(text), True)
    sources = {path: path.read_text() for path in sorted(ROOT.rglob("*.py")) if "windows" not in path.parts}
    everything = "".join(sources.values())
    for path, source in sources.items():
        for title, compiled, is_searched in in_module(path, source, everything):
            yield title, *as_test(compiled, is_searched)


class Names(dict[str, Any]):
    """A module's names. A local variable's name stands in for its value, since those hold only literal text."""

    in_bytes = False

    def __missing__(self, name: str) -> str | bytes:
        return name.encode() if self.in_bytes else name


def evaluated(node: ast.expr, module: dict[str, Any]) -> Any:
    code, names = compile(ast.Expression(node), "pattern", "eval"), Names(module)
    try:
        return eval(code, {}, names)
    except TypeError:
        names.in_bytes = True
        return eval(code, {}, names)


def in_module(path: Path, source: str, everything: str) -> Iterator[tuple[str, re.Pattern[Any], bool]]:
    """The pattern of each call into `re`, and whether it is searched for or only tried at one place."""
    nodes = list(ast.walk(ast.parse(source)))
    named = {node.value: ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign)}
    module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for node in nodes:
        if not (isinstance(node, ast.Call) and (call := _CALL.fullmatch(ast.unparse(node.func)))):
            continue
        names = {"re": re, **vars(import_module(f"boundrun.{module}"))}
        flags = [evaluated(each, names) for each in node.args[1:] if ast.unparse(each).startswith("re.")]
        name = named.get(node) if call[1] == "compile" else None
        if name:
            # Searching is the harder use, so it is assumed unless the name is only ever matched.
            uses = re.findall(rf"\b{name}\b(?! =)(\.\w+)?", source if name.startswith("_") else everything)
            is_searched = not set(uses) <= {".match", ".fullmatch"} and f"{module}.{name}" not in MATCHED_ELSEWHERE
        else:
            is_searched = call[1] not in ("match", "fullmatch")
        given = node.args[0]
        try:
            is_from_table = isinstance(given, ast.Subscript)
            texts = evaluated(given.value, names).values() if is_from_table else [evaluated(given, names)]
        except (AttributeError, TypeError):
            print(f"{module}.{node.lineno}: put together at run time, and not tried")
            continue
        for text in texts:
            yield f"{module}.{name or node.lineno}", re.compile(text, *flags), is_searched


def as_test(compiled: re.Pattern[Any], is_searched: bool) -> tuple[str, Test]:
    text = compiled.pattern if isinstance(compiled.pattern, str) else compiled.pattern.decode("latin-1")
    compiled = re.compile(text, compiled.flags)
    return text, compiled.findall if is_searched else compiled.match


def stretched(test: Test) -> Iterator[tuple[str, str]]:
    """The same from recorded lines that the pattern matches: their start, and the few words or signs that follow."""
    for line in islice(filter(test, recorded_lines()), RECORDED_LINES):
        words = re.findall(r"\w+|\W", line)[:60]
        for at, count in product(range(len(words)), (1, 2, 3, 5)):
            yield "".join(words[:at]), "".join(words[at : at + count])


@cache
def recorded_lines() -> list[str]:
    """One of each shape, in a mixed order that is the same every time."""
    logs = sorted(Path(__file__).parents[1].glob("tests/samples/*/*/output.log"))
    lines = {re.sub(r"\w+", "a", line): line for log in logs for line in clean_lines(log.read_bytes())}
    return Random(0).sample(list(lines.values()), len(lines))


def seconds(test: Test, line: str) -> float:
    began = time.thread_time()  # while the timer is set, the process's clock moves only in ticks
    signal.setitimer(signal.ITIMER_PROF, GIVE_UP_S)
    try:
        test(line)
        signal.setitimer(signal.ITIMER_PROF, 0)
    except TimeoutError:
        return float("inf")
    return time.thread_time() - began


def grows_too_fast(test: Test, lead: str, piece: str) -> bool:
    for ending in ("\x01", " \x01 \x01"):
        short, long = (lead + piece * (length // len(piece)) + ending for length in (SHORT, LONG))
        if seconds(test, long) < FLOOR_S:
            continue
        allowed = max(MOST_GROWTH * min(seconds(test, short), seconds(test, short)), FLOOR_S)
        if all(seconds(test, long) >= allowed for _ in range(3)):
            return True
    return False


def give_up(*_: object) -> None:
    raise TimeoutError


def slow_input(pattern: str, test: Test) -> tuple[str, str] | None:
    """Recorded lines come second: a very slow pattern would never get through them."""
    for tried in (attacks(parsed(pattern)), stretched(test)):
        if found := next((attack for attack in dict.fromkeys(tried) if grows_too_fast(test, *attack)), None):
            return found
    return None


def main() -> int:
    signal.signal(signal.SIGPROF, give_up)
    for pattern, is_searched in KNOWN_SLOW:
        if not slow_input(*as_test(re.compile(pattern), is_searched)):
            sys.exit(f"the benchmark is broken: it did not catch {pattern}")
    slow, seen = 0, set()
    for title, pattern, test in patterns():
        if (pattern, test.__name__) in seen or not any(word in title for word in sys.argv[1:] or [""]):
            continue
        seen.add((pattern, test.__name__))
        if found := slow_input(pattern, test):
            print(f"{title}: {found[0]!r}, then a run of {found[1]!r}\n    {pattern}", flush=True)
            slow += 1
    print(f"{len(seen)} patterns, {slow} of them slower than linear; {len(KNOWN_SLOW)} known slow ones were caught")
    return 1 if slow else 0


if __name__ == "__main__":
    sys.exit(main())
