"""Ranks causes: each one's headline, its detail, its other members, and their names."""

from collections import Counter
from itertools import count

from boundrun.base.words import counted
from boundrun.summary import lexicon
from boundrun.summary.find.blocks import Finding
from boundrun.summary.find.causes import Cause
from boundrun.summary.find.parts import CONTEXT, EVIDENCE, MINOR, PRINTED, is_pointed_at
from boundrun.summary.find.reading import Reading
from boundrun.summary.incidental import without_digits
from boundrun.summary.rank import weights
from boundrun.summary.rank.pieces import ALIKE, Note, Piece, Ranking
from boundrun.summary.rank.siblings import sibling_names, sibling_note
from boundrun.summary.rank.wishes import Wishes

_HEADLINE_WIDTHS = (500, 1500)  # among many causes, and among so few that each may have more of the room
_MOST_CAUSES = 300  # no budget has room for more
_FEW = 64  # failures that someone would fix one by one
_KEY_LINES = 60  # above a difference in a long comparison, in which the keys that it lies under are looked for


def core_of(finding: Finding) -> list[int]:
    """What stands alone: the heading, the first and last headline of a chain, and the place."""
    ends = finding.headlines[:1] + finding.headlines[-1:]
    return sorted({index for index in (finding.under, finding.heading, *ends, finding.place) if index is not None})


class Failures:
    def __init__(self, reading: Reading, wishes: Wishes, ranking: Ranking, familiar: set[int]) -> None:
        self._reading, self._wishes, self._ranking, self._texts = reading, wishes, ranking, reading.lines.texts
        self._said: set[str] = set()  # lines of detail that an earlier failure has too
        known = [
            one for one in reading.causes if one.first.handler is not reading.generic and one.severity != "content"
        ]
        # A trace that a passing run logged too is old news. What a test runner or a compiler calls an error never is.
        known = [
            one for one in known if one.first.handler.kind != "crash" or not familiar.issuperset(core_of(one.first))
        ]
        known.sort(key=lambda cause: self._first(cause) not in wishes.news)
        inside = [cause for cause in known if reading.in_failed_step[cause.first.heading]]
        errors = [cause for cause in inside if cause.severity == "error"]
        self._errors = [cause for cause in errors if cause.first not in reading.logged]
        self._logged = sorted((cause for cause in errors if cause.first in reading.logged), key=lambda one: one.count)
        self._warnings = [cause for cause in inside if cause.severity != "error"]
        self._elsewhere = [cause for cause in known if not reading.in_failed_step[cause.first.heading]]

    def add_errors(self) -> None:
        ranking, causes = self._ranking, self._errors[:_MOST_CAUSES]
        headlines = [self._headline(cause) for cause in causes]
        ranking.spread(ranking.sure(headlines, weights.HEADLINES_SHARE), weights.MORE_HEADLINES)
        places = {cause.first.handler: count() for cause in causes}  # each tool's first failure is a first one
        for cause, headline in zip(causes, headlines, strict=True):
            place = next(places[cause.first.handler])
            is_old = self._wishes.is_repeat and self._first(cause) not in self._wishes.news
            weight = (weights.REPEATED if is_old else 1) / (1 + place * weights.LATER_CAUSE)
            self._add_detail(self._first(cause), headline, weight, only_evidence=is_old)
            self._add_members(cause, headline, weight)
        self._count_the_unseen(self._errors)

    def add_the_rest(self) -> None:
        """Each rule once, the rare ones first."""
        ranking, is_beside = self._ranking, self._reading.is_explained
        lists = (
            (self._warnings, weights.WARNINGS_BESIDE_FAILURES if is_beside else weights.WARNINGS),
            (self._logged, weights.LOGGED_TRACES),
            (self._elsewhere, weights.OTHER_STEPS),
        )
        for causes, chance in lists:
            headlines = ranking.spread(map(self._headline, causes), chance)
            for place, (cause, headline) in enumerate(zip(causes, headlines, strict=False)):
                weight = weights.ASIDE * chance / weights.WARNINGS / (1 + place * weights.LATER_CAUSE)
                self._add_detail(cause.first, headline, weight)
                self._add_names(cause, headline, weight)
        if rules := sorted(self._warnings, key=lambda cause: -cause.count):
            members = {cause.first.heading: cause.count for cause in rules}
            note = Note(
                members,
                lambda hidden, names: (
                    f"{hidden} more warnings or changes are not shown{': ' * bool(names)}{', '.join(names)}"
                ),
            )
            ranking.notes.append(note)
            named = (cause for cause in rules[:_MOST_CAUSES] if cause.first.code)
            names = (ranking.name(note, one.first.heading, f"{one.first.code} ({one.count})") for one in named)
            ranking.spread(names, weights.WARNINGS * weights.ASIDE)

    def add_alarms(self, chances: dict[int, float]) -> None:
        """Those that only the generic rules know have the chance of their line."""
        reading = self._reading
        causes = [cause for cause in reading.causes if cause.first.handler is reading.generic]
        causes.sort(key=lambda cause: -chances[self._first(cause).heading])
        for place, cause in enumerate(causes[:_MOST_CAUSES]):
            first, headline = self._first(cause), self._headline(cause)
            chance = weights.SURE if first in self._wishes.news else chances[first.heading]
            if place == 0 and chance >= weights.STRONG_ALARM / 2:
                self._ranking.sure([headline], 1)
            else:
                self._ranking.add(headline, chance)
            weight = min(chance / weights.STRONG_ALARM, 1) / (1 + place * weights.LATER_CAUSE)
            self._add_detail(first, headline, weight)
            self._add_members(cause, headline, weight)
        if not (reading.is_explained or reading.is_passing or reading.is_content):
            self._count_the_unseen([cause for cause in causes if chances[cause.first.heading] >= weights.WEAK_ALARM])

    def _first(self, cause: Cause) -> Finding:
        """A member that is new stands for its cause."""
        news = self._wishes.news
        return next((member for member in cause.members if member in news), cause.first) if news else cause.first

    def _headline(self, cause: Cause) -> Piece:
        first = self._first(cause)
        least, most = _HEADLINE_WIDTHS
        width = min(max(self._ranking.room // (2 * len(self._reading.causes)), least), most)
        piece = self._ranking.piece("headline", core_of(first), width=width)
        if cause.count > 1:
            piece.note = sibling_note(cause, first)
        return piece

    def _add_detail(self, finding: Finding, headline: Piece, weight: float, only_evidence: bool = False) -> None:
        if len(finding.indexes) == 1:
            return
        texts, ranking = self._texts, self._ranking
        by_role: dict[str, list[int]] = {role: [] for role in (EVIDENCE, CONTEXT, PRINTED, MINOR)}
        for index, role in sorted(self._reading.tools.parts.roles(finding).items()):
            if index not in headline.indexes and texts[index]:
                by_role[role].append(index)
        printed = self._varied_first(by_role[PRINTED][::-1])
        alarming = [index for index in printed[:_MOST_CAUSES] if lexicon.level(texts[index]) >= lexicon.WEAK][:ALIKE]
        orders = (
            (EVIDENCE, self._telling_first(by_role[EVIDENCE], finding), weights.EVIDENCE),
            (CONTEXT, self._varied_first(by_role[CONTEXT]), weights.CONTEXT),
            (PRINTED, dict.fromkeys([*by_role[PRINTED][-1:], *alarming, *printed]), weights.PRINTED),
            (MINOR, by_role[MINOR], weights.MINOR),
        )
        for role, order, chance in orders[:1] if only_evidence else orders:
            fresh = (index for index in order if role == EVIDENCE or texts[index] not in self._said)
            for piece in ranking.spread((ranking.piece(role, [index]) for index in fresh), chance * weight):
                piece.follows = headline
        self._said.update(texts[index] for role in (CONTEXT, PRINTED, MINOR) for index in by_role[role])

    def _telling_first(self, evidence: list[int], finding: Finding) -> list[int]:
        """What differs, with the keys that it lies under, and where it happened, go before all that is equal."""
        texts, telling = self._texts, []
        is_frame = self._reading.tools.frames.is_frame
        for index in [index for index in evidence if lexicon.is_a_difference(texts[index])][: 2 * ALIKE]:
            depth = _depth(texts[index])
            telling.append(index)
            for above in range(index - 1, max(index - _KEY_LINES, finding.heading), -1):
                if texts[above].endswith(("{", "[")) and ":" in texts[above] and _depth(texts[above]) < depth:
                    telling.append(above)
                    depth = _depth(texts[above])
        values = [index for index in evidence if lexicon.states_a_value(texts[index])][:ALIKE]
        places = [index for index in evidence[-_MOST_CAUSES:] if is_pointed_at(texts[index]) or is_frame(texts[index])]
        alarms = [index for index in evidence[:_KEY_LINES] if lexicon.level(texts[index]) == lexicon.STRONG][:2]
        return list(dict.fromkeys([*values, *alarms, *telling, *places[-ALIKE:], *self._varied_first(evidence)]))

    def _varied_first(self, indexes: list[int]) -> list[int]:
        seen: Counter[bytes] = Counter()
        first, later = list[int](), list[int]()
        for index, shape in zip(indexes, without_digits([self._texts[index] for index in indexes]), strict=True):
            seen[shape] += 1
            (first if seen[shape] <= ALIKE else later).append(index)
        return first + later

    def _add_members(self, cause: Cause, headline: Piece, weight: float) -> None:
        """Those that say something else, the rarest first, and then those at another place."""
        first, ranking = self._first(cause), self._ranking
        if len(cause.members) == 1:
            return
        times, own = Counter(cause.wordings), cause.wordings[cause.members.index(first)]
        words, files = Counter(wording[1] for wording in cause.wordings), Counter(one.file for one in cause.members)
        pairs = list(zip(cause.members, cause.wordings, strict=True))
        pairs.sort(
            key=lambda pair: (pair[0] not in self._wishes.news, words[pair[1][1]], files[pair[0].file], times[pair[1]])
        )
        said, placed = {own}, {_whereabouts(first)}
        other_words, other_places = list[Finding](), list[Finding]()
        for member, wording in pairs:
            if wording not in said or (member in self._wishes.news and member is not first):
                other_words.append(member)
            elif _whereabouts(member) not in placed:
                other_places.append(member)
            said.add(wording)
            placed.add(_whereabouts(member))
        # In a flood of values, a few show what they are like.
        worth = weights.OTHER_ALARMS if first.family else weights.OTHER_WORDS
        worth *= 1 if len(other_words) <= _FEW else weights.FLOOD_OF_VALUES
        for members, chance in ((other_words, worth), (other_places, weights.OTHER_PLACES)):
            lines = (core_of(member) + member.values[: ALIKE * (members is other_words)] for member in members)
            cores = ranking.spread((ranking.piece("variant", sorted(set(one))) for one in lines), chance * weight)
            for place, (member, core) in enumerate(zip(members[:_FEW], cores, strict=False)):
                core.follows = headline
                self._add_detail(member, core, weight * weights.VARIANT * chance / weights.OTHER_WORDS / (1 + place))
        self._add_names(cause, headline, weight)

    def _add_names(self, cause: Cause, headline: Piece, weight: float) -> None:
        if note := headline.note:
            names, are_telling = sibling_names(cause, self._first(cause), self._texts, self._wishes.news)
            chance = weights.FEW_NAMES if are_telling and cause.count <= _FEW else weights.MANY_NAMES
            pieces = (self._ranking.name(note, index, name) for index, name in names)
            self._ranking.spread(pieces, chance * weight)

    def _count_the_unseen(self, causes: list[Cause]) -> None:
        way_back = self._wishes.way_back and f": {self._wishes.way_back} --causes"
        members = {self._first(cause).heading: 1 for cause in causes}
        self._ranking.notes.append(Note(members, lambda hidden, _: counted(hidden, "more distinct error") + way_back))


def _whereabouts(finding: Finding) -> tuple[str, str, str, str]:
    """Another test comes to the same line in another way. Other parameters do not."""
    return finding.file, finding.line, finding.home, finding.name.partition("[")[0]


def _depth(text: str) -> int:
    """Behind a margin and the sign of a difference."""
    return len(text) - len(text[1:].lstrip(" +-"))
