"""Which tools spoke in a log, and what their handlers say of its lines."""

from collections.abc import Callable

from boundrun.summary.find.blocks import Finder, Finding, suites_of
from boundrun.summary.find.echoes import without_mentions, without_repeats
from boundrun.summary.find.frames import Frames
from boundrun.summary.find.lines import Lines
from boundrun.summary.find.parts import Parts
from boundrun.summary.find.steps import Steps
from boundrun.summary.rules import Handler, Handlers


class Tools:
    def __init__(self, lines: Lines, handlers: Handlers) -> None:
        """Takes the tools' prefixes off the lines."""
        self._lines = lines
        self.problems: list[str] = []
        self.candidates = list(handlers.candidates("\n".join(lines.distinct)))
        self.handlers: list[Handler] = []
        self.prefixes: list[tuple[Handler, str, bool]] = []  # as they came off, and whether each is shown
        self.steps = Steps(lines)
        # Each maps a line to the handler that says so.
        self.noise: dict[int, Handler] = {}
        self.totals: dict[int, Handler] = {}
        self.kept: dict[int, Handler] = {}
        self.claimed: dict[int, Finding] = {}
        self.findings: list[Finding] = []
        self.has_answer = False  # a line shows that the whole output is what was asked for

        self._recognise(handlers)
        self.is_pipeline = any(handler.kind == "ci" for handler in self.handlers)
        self._each(self._mark_lines)
        self.frames = Frames([handlers.generic, *self.handlers])
        self.parts = Parts(lines.texts, self.frames, self.noise)
        finder = Finder(lines, self.steps.fences | self.totals.keys())
        self._each(lambda handler: self._find_blocks(handler, finder))

    def _recognise(self, handlers: Handlers) -> None:
        """Prefixes come off one after another, since a CI service may wrap a task runner that wraps a tool."""
        lines, waiting = self._lines, list(self.candidates)

        def fits(handler: Handler) -> bool:
            return handlers.is_asked_for(handler) or any(map(handler.test(handler.signature), lines.distinct))

        def unwrap(handler: Handler) -> None:
            if (handler.prefix or handler.label) and handler in waiting and fits(handler):
                waiting.remove(handler)
                for pattern, shown in ((handler.label, True), (handler.prefix, False)):
                    if pattern:
                        lines.take_off(handler.test(pattern), shown)
                        self.prefixes.append((handler, pattern, shown))

        def confirm(handler: Handler) -> None:
            if handler in waiting and not fits(handler):
                self.handlers.remove(handler)

        self.handlers, before = waiting[::-1], -1
        while len(waiting) != before:
            before = len(waiting)
            self._each(unwrap)
        self.handlers.reverse()
        self._each(confirm)

    def _each(self, action: Callable[[Handler], None]) -> None:
        """A handler that breaks is dropped, and the others go on."""
        for handler in list(self.handlers):
            try:
                action(handler)
            except Exception as error:
                self.handlers.remove(handler)
                self.problems.append(f"handler {handler.name} was left out: {error}")

    def _mark_lines(self, handler: Handler) -> None:
        self.steps.read(handler)
        if handler.answer and not self.is_pipeline and self._lines.where(handler.test(handler.answer)):
            self.has_answer = True
            return
        for pattern, marks in ((handler.noise, self.noise), (handler.totals, self.totals), (handler.keep, self.kept)):
            if pattern:
                marks |= dict.fromkeys(self._lines.where(handler.test(pattern)), handler)

    def _find_blocks(self, handler: Handler, finder: Finder) -> None:
        lines = self._lines
        found, suites = finder.find(handler), suites_of(lines, handler)
        for finding in found:
            finding.suite = (finding.suite or suites.get(finding.heading, "")) if finding.name else ""
        distinct = without_mentions([finding for finding in found if finding.severity != "noise"])
        for finding in distinct:
            self.parts.identify(finding)
            finding.count += lines.repeats.get(lines.numbers[finding.heading], 0)
        self.findings += without_repeats(distinct, lines.texts)
        for finding in found:
            self.claimed |= dict.fromkeys(finding.indexes, finding)
            if finding.under is not None:
                self.claimed.setdefault(finding.under, finding)
