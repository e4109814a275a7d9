"""What the text and the report both open with: the best changes, the bill's rows, and the rates of runs."""

from collections.abc import Iterator
from typing import NamedTuple

from boundrun.audit.advice import LARGE_SHARE
from boundrun.audit.bill import UNEXPLAINED
from boundrun.audit.measures import Finding
from boundrun.base.words import counted

_BEST_CHANGES = 3
_LEAST_PART = 0.01  # of the cost, for a row of its own
_RATES = {
    "piped": "piped into a filter",
    "hidden_failures": "failures that a pipe hid",
    "reruns": "reruns with no edit between",
    "reruns_after_failure": "failures run again unedited",
}
WITH_REWRITES = "Unlike the bill, this includes the results' share of rewriting an expired cache."


class Overview(NamedTuple):
    best: list[Finding]
    more: list[Finding]  # the other changes that are large, or shrink a large part
    bill: list[Finding]  # with the small parts as one, and `unexplained` last
    remarks: list[str]  # on the bill


def overview(found: Finding) -> Overview:
    *named, unexplained = found["bill"] or [{"part": UNEXPLAINED, "weighted": 0, "share": 0}]
    shown = [each for each in named if each["share"] >= _LEAST_PART]
    if len(small := named[len(shown) :]) > 1:
        sums = {key: sum(each[key] for each in small) for key in ("weighted", "share")}
        small = [{"part": f"{len(small)} smaller parts", **sums}]
    large = {each["part"] for each in named if each["share"] >= LARGE_SHARE}
    best, rest = found["advice"][:_BEST_CHANGES], found["advice"][_BEST_CHANGES:]
    more = [each for each in rest if each["share"] >= LARGE_SHARE or large.intersection(each["parts"])]
    return Overview(best, more, [*shown, *small, unexplained], list(_remarks(found, unexplained)))


def _remarks(found: Finding, unexplained: Finding) -> Iterator[str]:
    if unexplained["share"] >= LARGE_SHARE:
        yield "Unexplained: prompts grew by more than anything in the transcripts accounts for."
    if (missing := found["uncounted_output"])["calls"]:
        yield (
            f"New output is too low by about {missing['tokens']:,} tokens: "
            f"the transcripts lack the final count of {counted(missing['calls'], 'call')}."
        )


def rate_rows(effect: Finding) -> list[tuple[str, str, str, str]]:
    """Of a comparison of two sides: what is counted, a cell for each side, and the verdict. Empty if nothing ran."""
    first, second = (side for side in effect.values() if isinstance(side, dict) and "runs" in side)
    if not first["runs"] + second["runs"]:
        return []
    return [
        ("runs", _runs(first), _runs(second), ""),
        *((title, _rate(first[key]), _rate(second[key]), effect["verdicts"][key]) for key, title in _RATES.items()),
        ("the reruns' weighted cost", f"{first['reruns_weighted']:,}", f"{second['reruns_weighted']:,}", ""),
    ]


def _runs(side: Finding) -> str:
    return f"{side['runs']:,} in {counted(side['conversations'], 'conversation')}" if side["runs"] else "none"


def _rate(rate: Finding) -> str:
    return f"{rate['count']:,} of {rate['of']:,} ({rate['rate']:.0%})" if rate["of"] else "-"
