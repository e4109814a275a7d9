"""Ranks all of a log. Sure pieces come in the order in which they are added here."""

from collections.abc import Iterable
from itertools import islice

from boundrun.base import credentials
from boundrun.base.words import counted
from boundrun.summary import lexicon
from boundrun.summary.clip import clipped
from boundrun.summary.find.reading import Reading
from boundrun.summary.rank import weights
from boundrun.summary.rank.failures import Failures
from boundrun.summary.rank.loose import chances_of
from boundrun.summary.rank.pieces import Note, Ranking
from boundrun.summary.rank.prints import add_prints, add_roll
from boundrun.summary.rank.wishes import Wishes, shared_with

_LAST_LINES = 20
_LOOKED_AT = 400  # totals, and credentials
_CREDENTIAL_WIDTH = 80
_LISTED_LINES = 8


def ranked(reading: Reading, wishes: Wishes, room: int) -> Ranking:
    ranking = Ranking(reading.lines, room)
    familiar = shared_with(reading, wishes.passing_run, by_shape=True)
    failures, chances = Failures(reading, wishes, ranking, familiar), chances_of(reading, familiar)
    is_note = wishes.seen is not None

    _add_outcome(reading, ranking)
    if wishes.keep:
        matching = (index for index, text in enumerate(reading.lines.originals) if wishes.keep(text))
        kept = (ranking.piece("--keep", [index]) for index in islice(matching, room))
        ranking.spread(ranking.sure(kept, weights.KEEP_SHARE), weights.MORE_HEADLINES)
    failures.add_errors()
    failures.add_alarms(chances)
    if not (is_note and reading.is_explained):
        _add_loose(reading, ranking, chances)
    _add_ends(reading, ranking, familiar)
    if is_note:
        return ranking
    if not wishes.is_redacted:
        _add_credentials(reading, ranking)
    failures.add_the_rest()
    _add_what_is_new(reading, wishes, ranking)
    if (
        reading.is_content
        or any(one.severity == "content" for one in reading.causes)
        or any(one.nesting for one in reading.tools.handlers)
    ):
        from boundrun.summary.rank.content import add_content

        add_content(reading, ranking)
    if not (reading.is_content or reading.tools.is_pipeline or wishes.is_repeat):
        add_prints(reading, ranking)
        add_roll(reading, ranking, wishes.is_verbose)
    if wishes.fills:
        known = [index for index, one in reading.tools.claimed.items() if one.severity != "noise"]
        ranking.spread_lines("rest", sorted([*known, *reading.loose.indexes]), weights.MINOR)
        ranking.spread_lines("rest", range(len(reading.lines)), weights.MINOR**2)
    return ranking


def _add_outcome(reading: Reading, ranking: Ranking) -> None:
    """The totals, the step that failed, what was made, and the last words of a run that did not get to its totals."""
    tools, texts, end = reading.tools, reading.lines.texts, len(reading.lines)
    if reading.cut_short:
        dumps = _stacks_in(reading)  # those that were asked for at the deadline stand after the last words
        words = islice((index for index in reversed(range(end)) if texts[index] and index not in dumps), _LAST_LINES)
        ranking.sure((ranking.piece("last lines", [index]) for index in words), weights.LAST_LINES_SHARE)
    totals = [index for index in tools.totals if reading.in_failed_step[index]][-_LOOKED_AT:]
    # A build says the same of each target. Two suites of tests with the same totals are still two.
    totals = list({texts[at] if tools.totals[at].kind == "build" else at: at for at in totals}.values())
    sections = [cause.first.heading for cause in reading.causes if cause.severity == "content" and cause.first.name]
    if len(totals) > 1 and sections:  # each sums up a section, such as a commit, and says nothing without it
        totals = [index for index in totals if tools.totals[index].kind != "content"]
    totals.sort(key=lambda index: (lexicon.level(texts[index]) < lexicon.WEAK, -index))
    steps = [index for step in tools.steps.failed[:1] + tools.steps.failed[-1:] for index in step if index is not None]
    ranking.sure((ranking.piece("totals", [index]) for index in totals[:2] + steps), weights.TOTALS_SHARE)
    ranking.spread_lines("totals", totals[2:], weights.MORE_TOTALS)
    more_steps = (index for step in tools.steps.failed[1:-1] for index in step if index is not None)
    ranking.spread_lines("failed step", more_steps, weights.MORE_TOTALS)
    made = sorted(index for index in tools.kept if reading.in_failed_step[index])
    ranking.spread_lines("made", dict.fromkeys(made[-3:] + made), weights.MADE)


def _stacks_in(reading: Reading) -> set[int]:
    tools = reading.tools
    claimed = {index for index, one in tools.claimed.items() if one.handler.kind == "crash"}
    return claimed.union(index for index, handler in tools.noise.items() if handler.kind == "crash")


def _add_loose(reading: Reading, ranking: Ranking, chances: dict[int, float]) -> None:
    loose = reading.loose
    likeliest = sorted(range(len(loose.indexes)), key=lambda at: -chances[loose.indexes[at]])
    for at in likeliest[: ranking.room // _LAST_LINES]:
        heading = loose.heading_of(at)
        piece = ranking.piece("generic rules", [loose.indexes[at]], [] if heading is None else [loose.indexes[heading]])
        ranking.add(piece, chances[loose.indexes[at]])


def _add_ends(reading: Reading, ranking: Ranking, familiar: set[int]) -> None:
    """Nobody can be sure which lines matter, so even noise has a chance where a run or a step began and ended."""
    tools, texts = reading.tools, reading.lines.texts
    content = (index for one in tools.findings if one.severity == "content" for index in one.indexes)
    ranked_apart = _stacks_in(reading) if reading.cut_short else set()
    if not tools.is_pipeline:
        ranked_apart.update(content, familiar.intersection(alarm.heading for alarm in reading.alarms))
        ranked_apart.update(reading.loose.indexes[at] for table in reading.loose.tables for at in table)

    def add(role: str, indexes: Iterable[int], chance: float) -> None:
        said = (index for index in indexes if texts[index] and index not in ranked_apart)
        ranking.spread_lines(role, ranking.unlike(one for one in said if not lexicon.says_passed(texts[one])), chance)

    if tools.is_pipeline or not (reading.is_explained or reading.is_passing or reading.is_content):
        for end in [span.stop for span in tools.steps.spans[-3:]] or [len(texts)]:
            add("end of the step", reversed(range(end)), weights.NOISE)
    if not (tools.totals or tools.steps.spans or reading.is_content):
        add("last lines", reversed(range(len(texts))), weights.MORE_TOTALS)
        add("first lines", range(len(texts)), weights.MORE_TOTALS / 2)


def _add_what_is_new(reading: Reading, wishes: Wishes, ranking: Ranking) -> None:
    """Such as a print that was just added."""
    if wishes.last_run is not None:
        tools, texts = reading.tools, reading.lines.texts
        old = shared_with(reading, wishes.last_run, by_shape=False)
        new = [index for index, text in enumerate(texts) if text and index not in old and index not in tools.noise]
        new = [
            index for index in new if not (lexicon.says_passed(texts[index]) or tools.frames.is_library(texts[index]))
        ]
        new = [index for index in new if index not in tools.claimed or tools.claimed[index].severity == "error"]
        if len(new) * 2 < len(old) or wishes.is_repeat:
            headings = ([tools.claimed[index].heading] if index in tools.claimed else [] for index in new)
            ranking.spread(
                map(ranking.piece, ["new"] * len(new), ([index] for index in new), headings), weights.NEW_LINES
            )


def _add_credentials(reading: Reading, ranking: Ranking) -> None:
    """Each distinct one once, on the lines where it first stands. The others are counted."""
    lines, found = reading.lines, dict[str, range]()
    text = "\n".join(lines.originals)
    index = done = 0
    for start, end in credentials.spans(text):
        index, done = index + text.count("\n", done, start), start
        more = text.count("\n", start, end)
        found.setdefault(text[start:end], range(index, min(index + 1 + more + bool(more), len(lines))))
    pieces = [ranking.piece("credential", span, width=_CREDENTIAL_WIDTH) for span in dict.fromkeys(found.values())]
    for piece in pieces[:_LOOKED_AT]:  # a credential is never cut
        piece.size = sum(len(clipped(lines.originals[at], _CREDENTIAL_WIDTH)) + 1 for at in piece.indexes)
    left = ranking.sure(pieces, weights.CREDENTIALS_SHARE)
    members = dict.fromkeys((piece.indexes[0] for piece in pieces), 0)
    for span in found.values():
        members[span.start] += 1
    numbers = [str(lines.numbers[piece.indexes[0]]) for piece in left or pieces]
    places = ", ".join(numbers) if len(numbers) <= _LISTED_LINES else f"{numbers[0]}-{numbers[-1]}"

    def words(count: int, _: list[str]) -> str:
        return f"{counted(count + lines.uncounted_credentials, 'more credential')}, line{'s' * (count > 1)} {places}"

    ranking.notes.append(Note(members, words))
