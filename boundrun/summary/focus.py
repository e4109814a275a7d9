"""Reduces a large CI log to its failed steps. Most of such a log is set-up and steps that passed."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress, count

from boundrun.summary.lines import Excerpt, Lines
from boundrun.summary.rules import Handler, any_of
from boundrun.summary.sieve import Sieve
from boundrun.summary.steps import Steps

_STEP_START, _LOG_END = 30, 100  # lines that are always analysed
# Lines before the reports of failure, which share them. A short step may only check the result of the one before.
_STEP_ENDS = 1500


def focused(whole: Excerpt, services: Sequence[Handler]) -> Excerpt:
    """The same excerpt if no step is known to have failed. `services` are the CI handlers that may fit."""
    framing, spans = _failed_steps(whole, services)
    if not spans:
        return whole
    excerpt = Excerpt()
    excerpt.size, excerpt.is_focused = whole.size, True
    middle, aside = Sieve(excerpt), Sieve(excerpt, aside=True)

    def go_on(stop: int, sieve: Sieve | None) -> None:
        start = excerpt.total
        if stop > start and sieve:
            kept = framing[bisect_left(framing, start) : bisect_left(framing, stop)]
            sieve.sift("\n".join([*whole.texts[start:stop], ""]).encode(), (index - start for index in kept))
        elif stop > start:
            excerpt.add(whole.texts[start:stop])

    go_on(min(_STEP_START, whole.total), None)
    for span in spans:
        end = span.stop - _STEP_ENDS // len(spans)
        go_on(min(span.start, end), aside)
        go_on(min(span.start + _STEP_START, span.stop), None)
        go_on(end, middle)
        go_on(span.stop, None)
    go_on(whole.total - _LOG_END, aside)
    go_on(whole.total, None)
    return excerpt


def _failed_steps(whole: Excerpt, services: Sequence[Handler]) -> tuple[list[int], list[range]]:
    """The lines that frame steps, and the failed steps in their order."""
    framing: list[int] = []
    spans: list[range] = []
    for service in services:
        signed = next(compress(count(), map(service.test(service.signature), whole.texts)), None)
        if signed is None:
            continue
        before = any_of(*filter(None, (service.label, service.prefix)), "")
        marks = any_of(*filter(None, (service.step, service.failed, service.ended, service.totals)))
        is_framing = service.test(re.sub(r"\(\?P<\w+>", "(?:", f"(?:{before})(?:{marks})"))  # names would clash
        indexes = list(compress(count(), map(is_framing, whole.texts)))
        frame = Excerpt()
        frame.add([whole.texts[index] for index in indexes])
        lines = Lines(frame)
        for pattern in filter(None, (service.label, service.prefix)):
            lines.take_off(service.test(pattern), shown=False)
        steps = Steps(lines)
        steps.read(service)
        framing += [signed, *indexes]
        spans += [range(indexes[span.start], indexes[span.stop - 1] + 1) for span in steps.spans]
    return sorted(framing), sorted(spans, key=lambda span: span.start)
