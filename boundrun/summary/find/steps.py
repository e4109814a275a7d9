"""Which step of a pipeline failed."""

from bisect import bisect_left

from boundrun.summary.find.blocks import groups_of
from boundrun.summary.find.lines import Lines
from boundrun.summary.rules import Handler

_LOOK_BACK = 200  # steps, for the one that a report names


class Steps:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self.fences: set[int] = set()  # no block runs across these
        self.failed: list[tuple[int | None, int]] = []  # the line that began the step, if known, and its report
        self.spans: list[range] = []  # of the failed steps of a CI service

    def read(self, handler: Handler) -> None:
        lines, step, failed = self._lines, handler.test(handler.step), handler.test(handler.failed)
        reports = lines.where(failed) if handler.failed else []
        starts = lines.where(step) if handler.step else []
        self.fences.update(reports, starts if handler.kind == "ci" else ())
        endings = lines.where(handler.test(handler.ended)) if handler.ended else []
        for previous, report in zip([-1, *reports], reports, strict=False):
            end = next((ending for ending in endings if previous < ending < report), report)
            position = bisect_left(starts, end)
            earlier = starts[max(0, position - _LOOK_BACK) : position][::-1]
            if stream := lines.streams.get(report):  # among outputs that ran side by side, only its own counts
                earlier = [start for start in earlier if lines.streams.get(start, stream) == stream]
            name = groups_of(failed(lines.texts[report])).get("name")
            named = (start for start in earlier if groups_of(step(lines.texts[start])).get("name") == name)
            start = next(named, None) if name else None
            start = earlier[0] if start is None and earlier else start
            self.failed.append((start, report))
            if handler.kind == "ci":
                self.spans.append(range(start or 0, end + 1))

    def inside(self) -> list[bool]:
        """For each line, whether it stands in a failed step. Where none is known, all do."""
        inside = [not self.spans] * len(self._lines)
        done = 0
        for span in sorted(self.spans, key=lambda span: span.start):
            start, done = max(span.start, done), max(span.stop, done)
            inside[start:done] = [True] * (done - start)
        return inside
