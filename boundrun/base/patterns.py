"""Patterns that users write. They go to `regex`, which can be stopped when one runs away."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from math import prod

import regex

from boundrun.base.errors import UsageError

# `regex` writes a counted repeat out in full when it compiles, where no timeout applies.
_MOST_REPEATS = 1_000_000
_SECONDS_IN_ALL = 5


def compiled(flags: str, pattern: str, where: str) -> regex.Pattern[str]:
    counts = [int(count[:9]) or 1 for count in re.findall(r"(?<!\\)\{(\d+)", pattern)]
    nested = [int(count[:9]) or 1 for count in re.findall(r"(?<!\\)[)}]\{(\d+)", pattern)]
    if (
        max(counts, default=1) * prod(sorted(nested)[:-1] if nested and max(nested) == max(counts) else nested)
        > _MOST_REPEATS
    ):
        raise UsageError(f"{where}: the pattern's repeat counts multiply to more than {_MOST_REPEATS:,}")
    try:
        regex.compile(pattern)  # alone first, so that a position in the message is one in the user's text
        result = regex.compile(flags + pattern)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        raise UsageError(f"{where}: bad pattern {pattern!r}: {error}") from None
    if result.flags & regex.REVERSE:
        raise UsageError(f"{where}: a pattern cannot search backwards; leave out (?r)")
    return result


def search_within_time(pattern: str) -> Callable[[str], object]:
    """A test of a line. Once the pattern has run away, it matches nothing."""
    search, deadline = compiled("", pattern, "keep").search, time.process_time() + _SECONDS_IN_ALL

    def test(line: str) -> object:
        try:
            return (left := deadline - time.process_time()) > 0 and search(line, timeout=left)
        except TimeoutError:
            return None

    return test
