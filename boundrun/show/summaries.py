"""A stored log, or its newest part, as a summary that fills the room of `show`."""

import copy
import re

from boundrun.base import jsontext
from boundrun.base.settings import BYTES_PER_TOKEN, Settings
from boundrun.runner.digest import Output, digest
from boundrun.runner.result import Result, result_of
from boundrun.store.reading import Log
from boundrun.store.record import Record

_GAP = re.compile(r"(?m)(?<=^\[\.\.\. )(\d+)-(\d+)")


def wide_summary(record: Record, log: Log, settings: Settings, as_json: bool, bound: int) -> Result:
    def within(budget: int) -> Result:
        output = Output(record, settings.but(budget=budget, quiet=False), log.chunks)
        return result_of(record, digest(output, with_causes=as_json, wide=True), settings.redact)

    budget, record.bytes = bound // BYTES_PER_TOKEN, log.size
    if not as_json:
        return within(budget)
    result = within(budget // 2)
    if _size(result) > bound:  # JSON's escapes take up to three bytes for one
        result = within(budget // 6)
    while _size(result) > bound and result.causes:
        result.causes.pop()
    return result


def _size(result: Result) -> int:
    return len(jsontext.dumps(result.as_dict())) + 1


def summary_of_part(record: Record, log: Log, settings: Settings, start: int, stop: int, first: int) -> str:
    """Within a run's budget, and without a closing line. `first` is the number of its first line in the log."""
    part = copy.copy(record)
    part.bytes, part.id = stop - start, ""
    part.finished = True
    text = digest(Output(part, settings.but(problems=[]), lambda: log.chunks(start, stop))).body.text
    return _GAP.sub(lambda gap: f"{int(gap[1]) + first - 1}-{int(gap[2]) + first - 1}", text)
