"""A run's causes as a numbered list, and one test's whole block."""

from __future__ import annotations

from boundrun.base.errors import UsageError, nearest
from boundrun.base.text import fit, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from boundrun.summary.find.reading import Reading

_LINE_BYTES, _NAME_BYTES = 400, 120
_NAMED = 6  # tests in an error's message


def listing(reading: Reading, first: int) -> Iterator[tuple[int, str]]:
    """From the cause with that number on, each with its number."""
    for number, cause in list(enumerate(reading.listed_causes(), 1))[first - 1 :]:
        facts = reading.described(cause)
        place = ":".join(str(part) for part in (facts["file"], facts["line"]) if part)
        about = [fit(part, _NAME_BYTES) for part in (facts["name"], place) if part and part not in facts["headline"]]
        lead = f"{number}. {facts['count']}x {facts['severity']}, lines {facts['range'][0]}-{facts['range'][1]}"
        yield number, fit(printable(": ".join([lead, *about, facts["headline"]])), _LINE_BYTES)


def lines_of_test(reading: Reading, name: str) -> list[tuple[int, int]]:
    """Of the failing tests that have this name, else end in it, else hold it: all their lines, in order."""
    texts, tools = reading.lines.texts, reading.tools
    named = {one: one.name for one in tools.findings if one.name and one.severity == "error"}
    named = named or {one: texts[one.heading].strip() for one in reading.alarms}
    tests = (
        lambda own: own == name,
        lambda own: any(
            part.endswith(name) and not part[: -len(name)][-1:].isalnum() for part in (own, own.partition("[")[0])
        ),
        lambda own: name.lower() in own.lower(),
    )
    found = next(filter(None, ([one for one, own in named.items() if test(own)] for test in tests)), None)
    if not found:
        names = list(dict.fromkeys(named.values()))
        known = nearest(name, names) or f"; those that failed: {', '.join(names[:_NAMED]) or 'none'}"
        raise UsageError(f"no failing test is called {name!r}{known}. For another, try --grep")
    spans: list[tuple[int, int]] = []
    for number in sorted({reading.lines.numbers[index] for one in found for index in one.indexes}):
        if spans and spans[-1][1] == number - 1:
            spans[-1] = (spans[-1][0], number)
        else:
            spans.append((number, number))
    return spans
