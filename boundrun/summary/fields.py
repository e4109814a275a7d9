"""Small numbers that are nearly always one of a few, as a status is. Another one there is news, with no alarm word."""

import re
from collections import Counter
from itertools import islice

_NUMBER = rb"\d{1,3}(?![\d.:]\d|\d)"
_FIELD = re.compile(rb"([A-Za-z]{0,3}[^\w\n]{0,3}[^\w\n.])(%s)" % _NUMBER)  # known by what stands before it
_USUAL_VALUES, _USUAL_SHARE, _FIELD_TIMES = 3, 0.95, 30
_RARE_TIMES = 3
_SEARCHED_FIELDS = 8  # each costs a pass over a large log


def _steady(text: bytes) -> dict[bytes, Counter[bytes]]:
    """Such fields with their values, the most frequent first."""
    by_field: dict[bytes, Counter[bytes]] = {}
    for (field, value), times in Counter(_FIELD.findall(text)).most_common():
        by_field.setdefault(field, Counter())[value] = times
    return {
        field: values
        for field, values in by_field.items()
        if sum(islice(values.values(), _USUAL_VALUES)) >= _USUAL_SHARE * values.total()
        and values.total() >= _FIELD_TIMES
    }


def with_a_rare_value(texts: list[str]) -> list[int]:
    """Of lines that are alike."""
    text = "\n".join(texts).encode(errors="replace")
    rare = {
        (field, value)
        for field, values in _steady(text).items()
        for value, times in values.items()
        if times <= min(_RARE_TIMES, values.total() / _FIELD_TIMES)
    }
    return [at for at, line in enumerate(text.split(b"\n")) if rare.intersection(_FIELD.findall(line))] if rare else []


def searches_for(sample: bytes) -> list[re.Pattern[bytes]]:
    """For other values than the sample's usual ones. Each starts with literals, which makes it quick."""
    return [
        re.compile(rb"%s(?!(?:%s)(?!\d))%s" % (re.escape(field), b"|".join(islice(values, _USUAL_VALUES)), _NUMBER))
        for field, values in islice(_steady(sample).items(), _SEARCHED_FIELDS)
    ]
