"""Shares out the budget, in rounds: totals, headlines, credentials, names, evidence, then the rest."""

from __future__ import annotations

from boundrun.base.text import fit, marked
from boundrun.summary import alarms, credential_lines
from boundrun.summary.analysis import Analysis
from boundrun.summary.cause_layout import CauseLayout
from boundrun.summary.causes import Cause
from boundrun.summary.evidence import CONTEXT, EVIDENCE, OUTPUT
from boundrun.summary.generic import GENERIC
from boundrun.summary.page import WIDTH, Page
from boundrun.summary.plain import SHORT_BYTES, Body
from boundrun.summary.siblings import differ

# The budget is a ceiling. These are the sizes at which a summary is enough, at the default budget.
_USUAL_ROOM = 8000
_ENOUGH_CONTEXT = 2600
_ENOUGH_VARIANTS = 4000
_ENOUGH_UNEXPLAINED = 4500
_FEW = 6
_NAMED = 64
_LAST_LINES = 20
# Scores of the generic rules.
_SURE, _LIKELY, _POSSIBLE, _REMOTE = 0.58, 0.3, 0.17, 0.05


def compose(analysis: Analysis, room: int, whole_room: int, *, wide: bool = False, terse: bool = False) -> Body:
    """`whole_room` applies if nothing is left out, since the closing line is another then.

    `wide` uses the room instead of sparing it. `terse` keeps to each cause's headline, assertion and place.
    """
    everything = _everything(analysis, whole_room)
    is_short = analysis.lines.size <= SHORT_BYTES
    if everything and (wide or is_short or analysis.is_content or not (terse or analysis.is_recognised)):
        return everything
    body = Composer(analysis, room, wide, terse).compose()
    return everything if everything and len(everything.text) < len(body.text) + 150 and not terse else body


def _everything(analysis: Analysis, room: int) -> Body | None:
    lines = analysis.lines
    if not lines.complete or sum(map(len, lines.originals)) + len(lines) > room:
        return None
    text = "".join(f"{marked(line)}\n" for line in lines.originals)
    return Body(text, len(lines), len(lines), whole=True) if len(text.encode()) <= room else None


class Composer:
    def __init__(self, analysis: Analysis, room: int, wide: bool, terse: bool) -> None:
        self._analysis, self._texts, self._terse = analysis, analysis.lines.texts, terse
        self._credentials = [] if analysis.redacted else credential_lines.credential_lines(analysis.lines)
        self._reserve = min(room // 6, 70 + min(len(self._credentials) * 60, 240))  # for saying what did not fit
        self._page = Page(analysis.lines, room - self._reserve)
        self._layout = CauseLayout(analysis, self._page)
        # In a log of many steps nobody can be sure which lines matter, so sufficient wins over small.
        self._wide = (wide or analysis.is_pipeline) and not terse
        # A budget above the default asks for more, not only for a higher ceiling.
        self._scale = max(1.0, room / _USUAL_ROOM) * (2.5 if self._wide else 0.5 if terse else 1)
        self._explained = any(finding.handler.kind != "runner" for finding in analysis.failures)
        self._accounted_for = self._explained or analysis.passing or analysis.is_content
        self._scores = self._score_loose_lines()
        self._loose = sorted(
            ((score, index) for index, score in self._scores.items() if score >= _REMOTE), reverse=True
        )
        self._afterword = ""

    def compose(self) -> Body:
        analysis, page, layout = self._analysis, self._page, self._layout
        causes = sorted(analysis.causes, key=lambda cause: not cause.first.is_new)
        known = [cause for cause in causes if cause.first.handler is not GENERIC]
        errors = [cause for cause in known if cause.severity == "error" and cause.weight == 1]
        guessed = [cause for cause in causes if cause.first.handler is GENERIC and cause.weight == 1]
        if analysis.cut_short:
            self._add_last_lines(_LAST_LINES, page.room // 3)
        self._add_outcome(errors)
        layout.add_headlines(errors, page.room * 3 // 4)
        if not self._accounted_for:
            self._add_loose(0.5, page.room // 4)
        self._add_guesses(guessed)
        credential_lines.add_credentials(page, self._credentials, page.room // 4)
        self._add_names(page.left // 4)
        for allowance in (250, max(self._enough(1100), 500)):
            layout.add_detail(errors, EVIDENCE, allowance, page.room * (7 if self._wide else 10) // 10)
        if self._accounted_for:
            self._add_loose(_SURE, self._enough(700) if analysis.familiar or not self._terse else 0)
        self._add_variants(errors + guessed * analysis.is_content)
        self._add_rest_of_outcome()
        if self._terse:
            return self._finish()
        if not self._wide:
            self._add_warnings([one for one in known if one.severity in ("warning", "change") and one.weight == 1])
        if not self._accounted_for:
            self._add_unexplained(guessed)
        if self._wide:
            self._add_surroundings(errors)
        self._add_content([cause for cause in known if cause.severity == "content" and cause.weight == 1])
        layout.add_detail(errors, OUTPUT, self._enough(400), self._enough(_ENOUGH_VARIANTS))
        layout.add_detail(errors, CONTEXT, self._enough(600), self._enough(_ENOUGH_CONTEXT))
        if self._wide:
            self._fill(known)
        return self._finish()

    def _enough(self, size: int) -> int:
        return int(size * self._scale)

    def _score_loose_lines(self) -> dict[int, float]:
        analysis = self._analysis
        last = len(analysis.lines) - 1
        reports = [report for _, report in analysis.steps.failed if analysis.weights[report] == 1]
        endings = dict.fromkeys(reports, 0.3 if self._explained else 0.8)
        endings |= {span.stop - 1: 0.8 if self._explained else 1.0 for span in analysis.steps.spans}
        concluded = self._explained and max(analysis.totals, default=-1) > analysis.failures[-1].heading
        endings[last] = max(endings.get(last, 0), 0.3 if analysis.steps.spans or concluded or analysis.passing else 1)
        # What led up to a trace is worth showing for the one that stands for its cause, and for the last.
        traces = [cause for cause in analysis.causes if cause.first.handler.kind == "crash"]
        leading = {member for cause in traces for member in (cause.first, cause.members[-1])}
        crashes = [finding.heading for finding in analysis.failures if finding in leading]
        return analysis.loose.scores(analysis.weights, endings, crashes, aside=self._accounted_for and not self._wide)

    def _add_last_lines(self, count: int, allowance: int) -> None:
        end = len(self._texts)
        self._page.add_each(reversed(range(max(end - count, 0), end)), "last lines", allowance)

    def _add_loose(self, least: float, allowance: int) -> None:
        page = self._page
        chosen = (index for score, index in self._loose if score >= least and index not in page)
        page.add_each(chosen, "generic rules", allowance)
        page.close_small_gaps()

    def _totals(self) -> list[int]:
        """Those that report a failure first, then the later ones."""
        weights = self._analysis.weights
        totals = [index for index in self._analysis.totals if weights[index] == 1][-400:]
        return sorted(totals, key=lambda index: (alarms.level(self._texts[index]) < alarms.WEAK, -index))

    def _add_outcome(self, errors: list[Cause]) -> None:
        """The totals and the step that failed, in little room, so that a small budget still has some for causes."""
        page, steps = self._page, self._analysis.steps.failed
        page.add_each(self._totals()[:2], "totals", page.room // 4)
        self._layout.add_headlines(errors[:1], page.room)
        failed = [index for step in steps[:1] + steps[-1:] for index in step if index is not None]
        page.add_each(failed, "failed step", page.room // 8)

    def _add_rest_of_outcome(self) -> None:
        analysis, page = self._analysis, self._page
        page.add_each(self._totals(), "totals", min(self._enough(500), page.room // 8))
        failed = [index for step in analysis.steps.failed[:8] for index in step if index is not None]
        page.add_each(failed, "failed step", self._enough(400))
        if analysis.passing and not analysis.totals:
            self._add_last_lines(2, 400)
        kept = sorted(index for index in analysis.kept if analysis.weights[index] == 1)
        page.add_each(kept[-3:] + kept, "made or changed", self._enough(500 if self._explained else 900), 400)

    def _add_guesses(self, guessed: list[Cause]) -> None:
        """Where there are too many to show, the new, the rare and those near the end come first."""
        page = self._page
        guessed.sort(key=lambda cause: (not cause.first.is_new, cause.count > _FEW, -self._scores[cause.first.heading]))
        for cause in guessed[:100]:
            self._analysis.evidence.identify(cause.first)
        aside = self._enough(2000 if self._analysis.is_content else 800)
        allowance = aside if self._accounted_for else page.left * (3 if self._wide else 4) // 6
        self._layout.add_headlines(guessed, page.used + allowance)

    def _add_names(self, allowance: int) -> None:
        """Failures that are few enough are all named. Of a flood, a handful show what kind they are."""
        crowds = [cause for cause in self._layout.shown if cause.count > 1 and cause.severity == "error"]
        for cause in crowds:
            first = cause.first
            one_test = first.name and len({member.name.partition("[")[0] for member in cause.members}) == 1
            every = cause.count == len(cause.members) <= _NAMED and not (one_test or first.code or self._terse)
            wanted = 0 if first.handler is GENERIC and self._accounted_for else 3000 if every else self._enough(200)
            share = max(allowance // len(crowds), self._page.left // 2 if len(crowds) == 1 else 0)
            self._layout.note(cause, min(wanted, share))

    def _add_variants(self, causes: list[Cause]) -> None:
        """Other members of a cause in full: those that differ, one cause after another."""
        causes = [cause for cause in causes if cause in self._layout.shown and len(cause.members) > 1]
        few = self._wide or sum(len(cause.members) for cause in causes) <= _FEW
        queues = [(cause, cause.variants(self._texts, every_place=few)) for cause in causes]
        limit = min(self._enough(_ENOUGH_VARIANTS), self._page.room * (8 if self._wide else 10) // 10)
        for turn in range(2 * _FEW):
            for cause, queue in queues:
                wanted = len(queue) if len(queue) < (_FEW if cause.first.code else 2 * _FEW) else 2
                if turn < wanted and self._layout.add_member(cause, queue[turn], limit):
                    self._layout.add_ranked(queue[turn], EVIDENCE, 450)

    def _add_warnings(self, causes: list[Cause]) -> None:
        """Each rule once, the rare ones first; with evidence only where they are what the run is about."""
        layout = self._layout
        layout.add_headlines(causes, self._page.used + self._enough(1200 if self._explained else 2400))
        shown = [cause for cause in causes if cause in layout.shown]
        if missing := sorted((cause for cause in causes if cause not in layout.shown), key=lambda cause: -cause.count):
            rules = ", ".join(f"{cause.first.code} ({cause.count})" for cause in missing if cause.first.code)
            count = sum(cause.count for cause in missing)
            self._afterword = fit(f"{count} more warnings or changes are not shown{': ' * bool(rules)}{rules}", 300)
        for cause in shown:
            if cause.count > 1 and (cause.count <= 4 or not self._explained):
                layout.note(cause, 100 if cause.count > 12 else 240)
        if not self._explained:
            layout.add_detail(shown, EVIDENCE, 500, self._enough(_ENOUGH_CONTEXT))

    def _add_unexplained(self, guessed: list[Cause]) -> None:
        """No handler knows what went wrong, so the generic rules get the room."""
        analysis, page = self._analysis, self._page
        self._add_loose(_SURE, page.left // 4)
        self._layout.add_detail(guessed, EVIDENCE, 600, page.used + page.left // 3)
        self._add_variants(guessed)
        if not self._wide:
            for cause in guessed:
                if cause in self._layout.shown and cause.count <= _NAMED and differ(cause, self._texts):
                    page.add([member.heading for member in cause.members], "generic rules", limit=page.room * 9 // 10)
            self._add_loose(_POSSIBLE, max(self._enough(_ENOUGH_UNEXPLAINED) - page.used, page.left // 4))
        if not (analysis.totals or analysis.steps.failed or analysis.is_content):
            self._add_last_lines(3 if guessed else 8, 500)
            page.add_each(range(min(2 if guessed else 6, len(self._texts))), "first lines", 300)

    def _add_surroundings(self, errors: list[Cause]) -> None:
        """With room to spare, even a handler's noise is worth showing beside a failure and where a step ended."""
        analysis, page = self._analysis, self._page
        self._add_loose(_LIKELY, page.left * 3 // 5)
        shown = [member for cause in errors for member in self._layout.shown.get(cause, ())]
        around = [range(member.indexes[0] - 2, member.indexes[0] + 8) for member in shown[:_FEW]]
        page.add_each(
            self._worth_a_look([index for span in around for index in span]), "beside a failure", page.left // 4
        )
        ends = [span.stop for span in analysis.steps.spans[-3:]] or [len(self._texts)]
        last = [end - back for back in range(1, 4 * _LAST_LINES) for end in ends if end >= back]
        page.add_each([index for index in last[:12] if self._texts[index]], "end of the failed step", page.left // 3)
        page.add_each(self._worth_a_look(last), "end of the failed step", page.left // (2 if analysis.familiar else 4))
        if analysis.familiar:
            new = [index for index in reversed(range(len(self._texts))) if index not in analysis.familiar]
            blocks = [index for member in shown for index in member.indexes if index not in analysis.familiar]
            page.add_each(self._worth_a_look(blocks + new), "not in the passing run", page.left * 2 // 3)
        self._add_loose(_POSSIBLE, page.left * 9 // 10)

    def _worth_a_look(self, indexes: list[int]) -> list[int]:
        analysis, texts = self._analysis, self._texts
        return [
            index
            for index in indexes[:2000]
            if 0 <= index < len(texts)
            and texts[index]
            and index not in self._page
            and analysis.weights[index] == 1
            and self._scores.get(index, 1) >= 2 * _REMOTE
            and analysis.familiar.get(index, 1) > 0.5
            and not alarms.says_passed(texts[index])
        ]

    def _add_content(self, causes: list[Cause]) -> None:
        if self._analysis.is_content or causes:
            from boundrun.summary.content import add_content

            add_content(self._analysis, self._page, causes)
        elif self._analysis.is_mixed:  # what no tool's rules account for is the content
            self._page.add_each(self._analysis.loose.indexes, "content beside a run", self._page.left * 2 // 3)
            self._page.close_small_gaps()

    def _fill(self, known: list[Cause]) -> None:
        """What was too doubtful before gets the room that is left."""
        page, layout = self._page, self._layout
        doubtful = [cause for cause in known if cause not in layout.shown and cause.severity != "content"]
        layout.add_headlines(doubtful, page.used + page.left // 2)
        layout.add_detail(doubtful, EVIDENCE, 500, page.used + page.left // 2)
        layout.add_detail(list(layout.shown), CONTEXT, 2000, page.used + page.left // 2)
        page.widen(4 * WIDTH)
        self._add_loose(_REMOTE, page.left)

    def _finish(self) -> Body:
        analysis, page = self._analysis, self._page
        page.close_small_gaps()
        page.room += self._reserve
        uncounted, room = analysis.uncounted_credentials, min(page.left - 12, 300)
        left_out = credential_lines.left_out(page, analysis.lines, self._credentials, uncounted, room)
        for words in filter(None, (left_out, self._unseen_errors(), self._afterword)):
            page.afterword(fit(words, max(page.left - 12, 60)))
        self._layout.settle_notes()
        return page.render()

    def _unseen_errors(self) -> str:
        errors = (cause for cause in self._analysis.causes if cause.severity == "error" and cause.weight == 1)
        unseen = [
            cause.first.heading for cause in errors if not any(one.heading in self._page for one in cause.members)
        ]
        numbers = [str(self._analysis.lines.numbers[index]) for index in sorted(unseen)]
        places = ", ".join(numbers[:4]) + ", ..." * (len(numbers) > 4)
        return f"{len(unseen)} more distinct error{'s' * (len(unseen) > 1)}, at line {places}" if unseen else ""
