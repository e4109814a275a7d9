"""Ranks what someone put into a run on purpose: prints and log lines, tables, and the names of tests that passed."""

from bisect import bisect_left
from itertools import chain, zip_longest

from boundrun.summary import lexicon
from boundrun.summary.find.lines import indentation
from boundrun.summary.find.parts import says_nothing
from boundrun.summary.find.reading import Reading
from boundrun.summary.rank import weights
from boundrun.summary.rank.pieces import Ranking

# Tests: a list of this many is read by someone who asked for it, and of half as many by someone who did not.
_ROLL = 100
_FURTHEST_TITLE = 100  # lines above a test's name


def add_prints(reading: Reading, ranking: Ranking) -> None:
    lines, loose, frames = reading.lines, reading.loose, reading.tools.frames
    tables = loose.tables
    for table in tables:
        rows = [loose.indexes[at] for at in table]
        add_table(ranking, rows, weights.TABLE * (weights.ASIDE if reading.is_explained else 1) / len(tables) ** 0.5)
    in_tables = {at for table in tables for at in table}

    def is_print(at: int, text: str) -> bool:
        is_foreign = text[0] in " \t#" and frames.is_frame(text) and frames.is_library(text)
        return not (at in in_tables or is_foreign or lexicon.says_passed(text) or says_nothing(text))

    calm = (at for at, level in enumerate(loose.levels) if level < lexicon.STRONG or reading.tools.totals)
    calm = (at for at in calm if not loose.is_stuck(at))
    prints = [
        loose.indexes[at] for at in calm if reading.in_failed_step[loose.indexes[at]] and is_print(at, loose.texts[at])
    ]
    has_tool = any(handler.kind == "test" for handler in reading.tools.handlers)
    chance = weights.PRINTS_BESIDE_FAILURES if reading.is_explained else weights.PRINTS
    chance = weights.PRINTS if reading.is_mixed else chance if has_tool else weights.PRINTS_OF_NO_TOOL
    # What follows the last totals is the next command's.
    split = bisect_left(prints, max(reading.tools.totals, default=len(reading.lines)))
    for order, its_chance in (
        (_nearest_first(reading, prints[:split]), chance),
        (_ends_first(prints[split:]), weights.PRINTS),
    ):
        size = sum(len(lines.texts[index]) + 1 for index in order) * lines.total / max(len(lines), 1)
        share = min(1.0, weights.PRINTS * weights.MISS_BYTES / max(size, 1))
        ranking.spread_lines("print", order, max(its_chance * share, weights.FLOOD_OF_PRINTS))


def add_table(ranking: Ranking, rows: list[int], chance: float) -> None:
    """Its header and whole, adjacent rows from its top. Its last row may be a sum."""
    pieces = ranking.spread((ranking.piece("table", [row]) for row in rows), chance, adjacent=True)
    if len(pieces) > 1 and "total" in ranking.lines.texts[rows[-1]].lower():
        ranking.spread_lines("table", rows[-1:], chance, needs=rows[:1])


def _nearest_first(reading: Reading, prints: list[int]) -> list[int]:
    """Those that lead up to a failure: to its report, or to any line that names it."""
    marks = {index for index, one in reading.tools.claimed.items() if index == one.heading and one.severity == "error"}
    marks.update(alarm.heading for alarm in reading.alarms)
    if not reading.is_explained:
        marks.add(len(reading.lines))
    stops = sorted({bisect_left(prints, mark) for mark in marks} - {0})
    if not stops or reading.is_passing:
        return _ends_first(prints)
    leads = [prints[start:stop][::-1] for start, stop in zip([0, *stops], stops, strict=False)]
    order = [index for index in chain.from_iterable(zip_longest(*leads[:_ROLL], leads[-1])) if index is not None]
    return list(dict.fromkeys([*prints[:2], *order, *prints]))


def _ends_first(prints: list[int]) -> list[int]:
    """Two from the start for each one from the end."""
    return list(
        dict.fromkeys(chain.from_iterable(zip(prints[::2], [*prints[1::2], *prints[-1:]], prints[::-1], strict=False)))
    )


def add_roll(reading: Reading, ranking: Ranking, is_verbose: bool) -> None:
    texts, tools = reading.lines.texts, reading.tools
    quiet = (
        *tools.noise,
        *reading.loose.indexes,
        *(index for index, one in tools.claimed.items() if one.severity == "noise"),
    )
    rolls = (set(reading.lines.where(one.test(one.roll))) - tools.totals.keys() for one in tools.handlers if one.roll)
    declared = next(filter(None, rolls), None)
    roll = []
    for index in sorted(set(quiet)):
        if index in declared if declared else lexicon.says_passed(texts[index]) and " RUN " not in texts[index][:12]:
            roll.append(index)
            if len(roll) > (_ROLL if is_verbose else _ROLL // 2):
                return
    if is_verbose or not reading.is_explained:
        ranking.spread((ranking.piece("passed", [index], _titles(texts, index)) for index in roll), weights.ROLL)


def _titles(texts: list[str], index: int) -> list[int]:
    titles, depth = [], indentation(texts[index])
    for above in range(index - 1, max(index - _FURTHEST_TITLE, -1), -1):
        if texts[above] and 0 < indentation(texts[above]) < depth:
            titles.append(above)
            depth = indentation(texts[above])
    return titles
