"""Shares out the budget, in rounds: totals, headlines, credentials, names, evidence, then the rest."""

from __future__ import annotations

from boundrun.summary import credential_lines
from boundrun.summary.analysis import Analysis
from boundrun.summary.causes import Cause
from boundrun.summary.evidence import CONTEXT, EVIDENCE, OUTPUT
from boundrun.summary.findings import Finding
from boundrun.summary.generic import GENERIC
from boundrun.summary.page import WIDTH, Page
from boundrun.summary.plain import SHORT_BYTES, Body
from boundrun.summary.siblings import sibling_note, without_times
from boundrun.summary.text import marked

# The budget is a ceiling. These are the sizes at which a summary is enough, at the default budget.
_USUAL_ROOM = 8000
_ENOUGH_CONTEXT = 2400
_ENOUGH_VARIANTS = 3600
_ENOUGH_UNEXPLAINED = 4500
_HEADLINE_WIDTH = 500
_FEW = 6
_NAMED = 64
_LAST_LINES = 20


def compose(analysis: Analysis, room: int, whole_room: int, wide: bool = False) -> Body:
    """`whole_room` applies if nothing is left out, since the closing line is another then."""
    everything = _everything(analysis, whole_room)
    if everything and (wide or analysis.lines.size <= SHORT_BYTES or not analysis.is_recognised):
        return everything
    body = Composer(analysis, room, wide).compose()
    return everything if everything and len(everything.text) < len(body.text) + 150 else body


def _everything(analysis: Analysis, room: int) -> Body | None:
    lines = analysis.lines
    if not lines.complete or sum(map(len, lines.originals)) + len(lines) > room:
        return None
    text = "".join(f"{marked(line)}\n" for line in lines.originals)
    return Body(text, len(lines), len(lines), whole=True) if len(text.encode()) <= room else None


class Composer:
    def __init__(self, analysis: Analysis, room: int, wide: bool = False) -> None:
        self._analysis, self._texts = analysis, analysis.lines.texts
        self._credentials = [] if analysis.redacted else credential_lines.credential_lines(analysis.lines)
        # Kept back for saying what did not fit.
        self._reserve = min(room // 6, 70 + min(len(self._credentials) * 60, 240))
        self.page = Page(analysis.lines, room - self._reserve)
        self._wide = wide or analysis.is_pipeline
        # A budget above the default asks for more, not only for a higher ceiling.
        self._scale = max(1.0, room / _USUAL_ROOM)
        self._explained = any(finding.handler.kind != "runner" for finding in analysis.failures)
        self._shown: dict[Cause, list[Finding]] = {}
        self._ranks: dict[Finding, dict[int, int]] = {}
        self._anchors: dict[Cause, int] = {}
        self._name_room: dict[Cause, int] = {}
        self._afterword = ""
        self._loose = self._scored_loose_lines()

    def compose(self) -> Body:
        analysis, page = self._analysis, self.page
        known = [cause for cause in analysis.causes if cause.first.handler is not GENERIC]
        errors = [cause for cause in known if cause.severity == "error" and cause.weight == 1]
        guessed = [cause for cause in analysis.causes if cause.first.handler is GENERIC and cause.weight == 1]
        lesser = [cause for cause in known if cause.severity in ("warning", "change")]
        if analysis.cut_short:
            self._add_last_lines(_LAST_LINES, page.room // 3)
        self._add_outcome(errors)
        self._add_headlines(errors, page.room * 3 // 4)
        if not self._explained:
            self._add_loose(0.5, page.room // 4)
        self._add_guesses(guessed)
        credential_lines.add_credentials(page, self._credentials, page.room // 4)
        self._add_names(page.left // 4)
        for allowance in (250, self._enough(1100)):
            self._add_detail(errors, EVIDENCE, allowance, page.room * (7 if self._wide else 10) // 10)
        self._add_variants(errors)
        self._add_rest_of_outcome()
        self._add_warnings([cause for cause in lesser if cause.weight == 1 and not self._wide])
        self._add_unclaimed(guessed)
        self._add_content([cause for cause in known if cause.severity == "content"])
        self._add_detail(errors, OUTPUT, self._enough(400), self._enough(_ENOUGH_VARIANTS))
        self._add_detail(errors, CONTEXT, self._enough(500), self._enough(_ENOUGH_CONTEXT))
        if self._wide:
            self._fill(known)
        return self._finish()

    def _enough(self, size: int) -> int:
        return int(size * self._scale * (2.5 if self._wide else 1))

    def _share(self, if_explained: int, otherwise: int) -> int:
        return self._enough(if_explained) if self._explained or self._analysis.passing else otherwise

    def _add_last_lines(self, count: int, allowance: int) -> None:
        lines = self._analysis.lines
        self.page.add_each(range(len(lines) - 1, max(len(lines) - count, 0) - 1, -1), "last lines", allowance)

    def _add_outcome(self, errors: list[Cause]) -> None:
        """The totals and the step that failed, in little room, so that a small budget still has some for causes."""
        analysis = self._analysis
        failed = [index for step in analysis.steps.failed[:1] + analysis.steps.failed[-1:] for index in step]
        self.page.add_each(self._totals()[:2], "totals", self.page.room // 4)
        if errors:
            self._add_headlines(errors[:1], self.page.room)
        self.page.add_each([index for index in failed if index is not None], "failed step", self.page.room // 8)

    def _totals(self) -> list[int]:
        """Those that report a failure first, then the later ones."""
        from boundrun.summary.alarms import WEAK, level

        weights = self._analysis.weights
        totals = [index for index in self._analysis.totals if weights[index] == 1][-400:]
        return sorted(totals, key=lambda index: (level(self._texts[index]) < WEAK, -index))

    def _add_rest_of_outcome(self) -> None:
        analysis, page = self._analysis, self.page
        page.add_each(self._totals(), "totals", min(self._enough(500), page.room // 8))
        failed = [index for step in analysis.steps.failed[:8] for index in step if index is not None]
        page.add_each(failed, "failed step", self._enough(400))
        kept = sorted(index for index in analysis.kept if analysis.weights[index] == 1)
        page.add_each(kept[-3:] + kept, "made or changed", self._share(900 if analysis.passing else 500, 900), 400)

    def _add_headlines(self, causes: list[Cause], limit: int) -> None:
        refused = 0
        for cause in causes:
            if cause not in self._shown:
                refused += not self._add_member(cause, cause.first, limit)
                if refused > 20:
                    break
                if cause in self._shown:
                    self._note(cause, 0)

    def _add_member(self, cause: Cause, member: Finding, limit: int) -> bool:
        core = self._analysis.evidence.core(member)
        crowded = len(self._analysis.causes) * 200 > self.page.room or self.page.room < 3000
        width = _HEADLINE_WIDTH if member.severity == "error" and not crowded else WIDTH
        reason = f"{member.handler.name}: {member.severity}"
        options = [(core, width), (core, 120)]
        if member is cause.first and not self._shown:  # the first cause, in whatever form still fits
            options += [(member.headlines[-1:] or core[:1], narrow) for narrow in (200, 100, 40)]
        if not any(self.page.add(indexes, reason, narrow, limit) for indexes, narrow in options):
            return False
        self._shown.setdefault(cause, []).append(member)
        return True

    def _anchor(self, cause: Cause) -> int:
        return next(index for index in self._shown[cause][0].indexes if index in self.page)

    def _hidden(self, cause: Cause) -> list[Finding]:
        return [member for member in cause.members if member.heading not in self.page and member is not cause.first]

    def _note(self, cause: Cause, room: int) -> None:
        hidden = self._hidden(cause)
        count = cause.count - (len(cause.members) - len(hidden))
        anchor = self._anchors.setdefault(cause, self._anchor(cause))
        self._name_room[cause] = room
        if not count:
            self.page.drop_note(anchor)
        elif not self.page.note(anchor, sibling_note(cause, hidden, count, self._texts, room)):
            self.page.note(anchor, sibling_note(cause, hidden, count, self._texts, 0))

    def _add_names(self, allowance: int) -> None:
        """Failures that are few enough are all named. Of a flood, a handful show what kind they are."""
        crowds = [cause for cause in self._shown if cause.count > 1 and cause.severity == "error"]
        for cause in crowds:
            first = cause.first
            every = len(cause.members) <= _NAMED and cause.count == len(cause.members)
            if first.name and len({member.name.partition("[")[0] for member in cause.members}) == 1:
                every = False  # one test with many parameters
            guess_beside_known = first.handler is GENERIC and (self._explained or self._analysis.passing)
            wanted = 0 if guess_beside_known else 3000 if every and not first.code else self._enough(200)
            share = max(allowance // len(crowds), self.page.left // 2 if len(crowds) == 1 else 0)
            self._note(cause, min(wanted, share))

    def _add_detail(self, causes: list[Cause], rank: int, allowance: int, limit: int) -> None:
        for cause in causes:
            for member in self._shown.get(cause, ()):
                if self.page.used < min(limit, self.page.room - 20):
                    self._add_ranked(member, rank, min(allowance, limit - self.page.used))
        self.page.close_small_gaps()

    def _add_ranked(self, member: Finding, rank: int, allowance: int) -> None:
        if member not in self._ranks:
            self._ranks[member] = self._analysis.evidence.ranks(member)
        indexes = [index for index, its_rank in self._ranks[member].items() if its_rank == rank]
        self.page.add_each(indexes, f"{member.handler.name}: detail", allowance)

    def _add_variants(self, causes: list[Cause]) -> None:
        """Other members of a cause in full: those that differ, one cause after another."""
        causes = [cause for cause in causes if cause in self._shown and len(cause.members) > 1]
        few = sum(len(cause.members) for cause in causes) <= _FEW
        queues = [(cause, cause.variants(self._texts, every_place=few)) for cause in causes]
        limit = self._enough(_ENOUGH_VARIANTS)
        for turn in range(_FEW * int(self._scale)):
            for cause, queue in queues:
                if turn < len(queue) and (turn < 2 or len(queue) <= 2 * _FEW):
                    if self._add_member(cause, queue[turn], limit):
                        self._add_ranked(queue[turn], EVIDENCE, 450)

    def _add_warnings(self, causes: list[Cause]) -> None:
        """Each rule once, the rare ones first; with evidence only where they are what the run is about."""
        page, beside_errors = self.page, self._explained
        self._add_headlines(causes, page.used + self._enough(1000 if beside_errors else 2400))
        shown = [cause for cause in causes if cause in self._shown]
        if missing := sum(cause.count for cause in causes if cause not in self._shown):
            self._afterword = f"{missing} more warnings or changes, of {len(causes) - len(shown)} kinds, are not shown"
        for cause in shown:
            if cause.count > 1 and (cause.count <= 4 or not beside_errors):
                self._note(cause, 100 if cause.count > 12 else 240)
        if not beside_errors:
            self._add_detail(shown, EVIDENCE, 500, self._enough(_ENOUGH_CONTEXT))

    def _scored_loose_lines(self) -> list[tuple[float, int]]:
        analysis = self._analysis
        last = len(analysis.lines) - 1
        reports = [report for _, report in analysis.steps.failed if analysis.weights[report] == 1]
        endings = dict.fromkeys(reports, 0.5 if self._explained else 0.8)
        endings |= {span.stop - 1: 0.8 if self._explained else 1.0 for span in analysis.steps.spans}
        concluded = self._explained and max(analysis.totals, default=-1) > analysis.failures[-1].heading
        endings[last] = max(endings.get(last, 0), 0.3 if analysis.steps.spans or concluded or analysis.passing else 1)
        crashes = [finding.heading for finding in analysis.failures if finding.handler.kind == "crash"]
        self._scores = analysis.loose.scores(analysis.weights, endings, crashes)
        return sorted(((score, index) for index, score in self._scores.items()), reverse=True)

    def _add_guesses(self, guessed: list[Cause]) -> None:
        """Where there are too many to show, the rare ones and those near the end come first."""
        guessed.sort(key=lambda cause: (cause.count > _FEW, -self._scores[cause.first.heading]))
        for cause in guessed[:100]:
            self._analysis.evidence.identify(cause.first)
        self._add_headlines(guessed, self.page.used + self._share(700, self.page.left * (3 if self._wide else 4) // 6))

    def _add_loose(self, least: float, allowance: int) -> None:
        chosen = (index for score, index in self._loose if score >= least and index not in self.page)
        self.page.add_each(chosen, "generic rules", allowance)
        self.page.close_small_gaps()

    def _add_unclaimed(self, guessed: list[Cause]) -> None:
        analysis, page = self._analysis, self.page
        if self._explained or analysis.passing:
            self._add_loose(0.6, self._enough(600))
        else:
            self._add_loose(0.6, page.left // 4)
            self._add_detail(guessed, EVIDENCE, 600, page.used + page.left // 3)
            self._add_variants(guessed)
        if self._wide:
            self._add_loose(0.15, page.left * 9 // 10)
        elif not (self._explained or analysis.passing):
            for cause in guessed:
                members = [member.heading for member in cause.members]
                if cause in self._shown and cause.count <= _NAMED and _differ(cause, self._texts):
                    page.add(members, "generic rules", limit=page.room * 9 // 10)
            self._add_loose(0.2, max(self._enough(_ENOUGH_UNEXPLAINED) - page.used, page.left // 4))
        ran_to_its_end = analysis.totals or analysis.steps.failed or analysis.is_content
        if not (ran_to_its_end or self._explained):
            self._add_last_lines(3, 500)
            page.add_each(range(min(2, len(analysis.lines))), "first lines", 200)

    def _add_content(self, causes: list[Cause]) -> None:
        causes = [cause for cause in causes if cause.weight == 1]
        if self._analysis.is_content or causes:
            from boundrun.summary.content import add_content

            add_content(self._analysis, self.page, causes)

    def _fill(self, known: list[Cause]) -> None:
        """A log of many steps, or a second look: what was too doubtful before gets the room that is left."""
        doubtful = [cause for cause in known if cause not in self._shown and cause.severity != "content"]
        self._add_headlines(doubtful, self.page.used + self.page.left // 2)
        self._add_detail(doubtful, EVIDENCE, 500, self.page.used + self.page.left // 2)
        self._add_detail(list(self._shown), CONTEXT, 2000, self.page.used + self.page.left // 2)
        self._add_loose(0.05, self.page.left)
        self.page.widen(4 * WIDTH)

    def _finish(self) -> Body:
        analysis, page = self._analysis, self.page
        page.close_small_gaps()
        page.room += self._reserve
        uncounted, room = analysis.uncounted_credentials, min(page.left - 12, 300)
        unseen = [cause for cause in analysis.causes if cause.severity == "error" and cause.weight == 1]
        unseen = [cause for cause in unseen if not any(member.heading in page for member in cause.members)]
        left_out = credential_lines.left_out(page, analysis.lines, self._credentials, uncounted, room)
        for words in filter(None, (left_out, _unseen_note(unseen, analysis), self._afterword)):
            page.afterword(words)
        for cause, anchor in list(self._anchors.items()):
            self._note(cause, self._name_room[cause])
            page.move_note(anchor, max(index for index in self._shown[cause][0].indexes if index in page))
        return page.render()


def _differ(cause: Cause, texts: list[str]) -> bool:
    """Whether the members differ in more than the time at which they were logged."""
    return len({without_times(texts[member.heading]) for member in cause.members}) > 1


def _unseen_note(unseen: list[Cause], analysis: Analysis) -> str:
    if not unseen:
        return ""
    numbers = sorted(analysis.lines.numbers[cause.first.heading] for cause in unseen)
    places = ", ".join(map(str, numbers[:4])) + ", ..." * (len(numbers) > 4)
    return f"{len(unseen)} more distinct error{'s' * (len(unseen) > 1)}, at line {places}"
