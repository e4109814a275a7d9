"""What takes the place of a large result of a tool other than the shell, where the settings ask for it."""

from __future__ import annotations

from boundrun.base import jsontext
from boundrun.runner.digest import digest
from boundrun.runner.ending import end, taken_in
from boundrun.store.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.hosts.events import ToolAnswered

_LONG_LINE = 2000
_JSON_LINE = 200


def summary_of_result(host: str, result: ToolAnswered, settings: Settings) -> str | None:
    """Of a text that is larger than the budget. None unless all of it could be stored as the way back."""
    text = result.text()
    if len(text.encode(errors="replace")) <= settings.budget_bytes:
        return None
    record = Record(argv=[result.tool], host=host, conversation=result.conversation)
    lines = (_in_lines(line) if len(line) > _LONG_LINE else line for line in text.split("\n"))
    run = taken_in(record, settings.but(quiet=False), ["\n".join(lines).encode(errors="replace")])
    run.is_automatic = True
    with run.sink as sink:
        told = end(
            run, None, lambda output, _: digest(output) if record.id and not (sink.failure or sink.dropped) else None
        )
    return told.text if told else None


def _in_lines(line: str) -> str:
    """JSON with line breaks between its values, so that `show` can give a part of it. Nothing else changes."""
    import re

    try:
        jsontext.loads(line)
    except ValueError:
        return line
    starts = [0]
    for found in re.finditer(r'"(?:[^"\\]++|\\.)*+"|(, ?)', line):
        if found[1] and (line[found.end()] == "{" or found.end() - starts[-1] > _JSON_LINE):
            starts.append(found.end())
    return "\n".join(line[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
