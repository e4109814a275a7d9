"""Dates as people type them, in local time unless they name a zone."""

import re
from argparse import ArgumentTypeError
from contextlib import suppress
from datetime import date, datetime, time, timedelta

_UNIT = re.compile(r"(\d{1,6}) ?(min(?:ute)?s?|h|hours?|d|days?|w|weeks?)(?: ago)?")
_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_DAYS_AGO = {"today": 0, "yesterday": 1}
# No form such as 03/04/2026, which means different days in different countries.
_DAY_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def start_of(text: str) -> float:
    """Seconds since 1970. A day stands for its first moment."""
    return _moment(text, time.min)


def end_of(text: str) -> float:
    """A day stands for its last moment, so that `--until` includes it."""
    return _moment(text, time.max)


def _moment(text: str, time_of_day: time) -> float:
    words = " ".join(text.replace(",", " ").lower().split())
    with suppress(ValueError, OverflowError, OSError):
        if span := _UNIT.fullmatch("0d" if words == "now" else words):
            return (datetime.now() - timedelta(seconds=int(span[1]) * _SECONDS[span[2][0]])).timestamp()
        if day := _day(words):
            return datetime.combine(day, time_of_day).timestamp()
        return datetime.fromisoformat(text.strip().upper().replace("/", "-")).timestamp()
    raise ArgumentTypeError(f"{text!r} is not a date; write 2026-03-14, '2026-03-14 09:30', '14 Mar', yesterday or 7d")


def _day(words: str) -> date | None:
    today = date.today()
    if words in _DAYS_AGO:
        return today - timedelta(days=_DAYS_AGO[words])
    with suppress(ValueError):
        return date.fromisoformat(words)
    for form in _DAY_FORMS:
        with suppress(ValueError):
            return datetime.strptime(words, form).date()
        for year in (today.year, today.year - 1):  # without a year, the latest such day
            with suppress(ValueError):
                if (day := datetime.strptime(f"{words} {year}", form).date()) <= today:
                    return day
    return None


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M") if 0 < seconds < 1e11 else "time unknown"
