"""The tests that are known to fail in a project, whatever command ran them."""

from __future__ import annotations

from boundrun.history.earlier import run_called
from boundrun.history.failures import Failure
from boundrun.history.snapshot import failures_from
from boundrun.store import known


def failing_tests(project: str) -> list[Failure]:
    """A failure is forgotten together with the last run in which it was seen."""
    try:
        failures = failures_from(known.load(project))
    except (ValueError, TypeError):
        return []
    kept = set(filter(run_called, {failure.run for failure in failures}))
    return [failure for failure in failures if failure.run in kept]
