"""What the fuzzers draw from. No drawn JSON text can name a path outside the scratch folder."""

import copy
import re

from hypothesis import strategies as st

ESCAPES = ["\x1b", "\x1b[", "\x1b[31m", "\x1b]0;title\x07", "\x1b]52;c;", "\x1bP", "\x1b\\", "\x1bc", "\x9b2J", "\x9d"]
ODD = ["\r", "\n", "\x08", "\x07", "\x7f", "\u202e", "\u2028", "\udc9b", "\udcc2\udc9b", "\udcff", "é", "²", " ", "1"]

text = st.lists(st.sampled_from([*ESCAPES, *ODD]) | st.text(max_size=8), max_size=8).map("".join)
_plain = (text | st.sampled_from(["\ud800", "\0", "9" * 5000])).map(lambda each: re.sub(r"[/~.]", "_", each))
_extreme = st.sampled_from([0, -1, 2**63, 10**400, 1e308, -1e308, float("nan"), float("inf"), 0.5, "", [], {}])
_times = st.sampled_from(["0001-01-01T00:00:00Z", "9999-12-31T23:59:59-23:00", "1969-01-01", "2026-03-02T09:00:00"])
json_value = st.recursive(
    st.none() | st.booleans() | st.integers() | _extreme | _plain | _times,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_plain, inner, max_size=3),
    max_leaves=4,
)
changes = st.lists(st.tuples(st.randoms(use_true_random=True), st.booleans(), json_value), min_size=1, max_size=12)


def _slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


def changed(original, changes):
    """A copy with values replaced or removed, at any depth."""
    result = copy.deepcopy(original)
    for chance, remove, value in changes:
        if slots := list(_slots(result)):
            holder, key = chance.choice(slots)
            holder[key] = copy.deepcopy(value)
            if remove and chance.random() < 0.4:
                del holder[key]
    return result


def as_bytes(text):
    return text.encode(errors="surrogateescape")


def assert_harmless(printed):
    """It is UTF-8, and nothing in it can steer a terminal."""
    assert not re.findall(r".{0,40}[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]", printed.decode())
