"""What takes the place of a result, for the hosts that can replace one. Both features are opt-in."""

from __future__ import annotations

from boundrun import jsontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.hosts.rereads import Reader
    from boundrun.settings import Settings

_WAY_TO_WHOLE = "Read it again now to get the whole file."
_LONG_LINE = 2000
_JSON_LINE = 200


def reread(reader: Reader, path: str, text: str, settings: Settings) -> str | None:
    """The diff or one line, given the whole file as the host read it. None if that is to arrive as it is."""
    from boundrun.context.change import since_last_read
    from boundrun.hosts.rereads import Memory

    memory = Memory(reader, path, settings.keep_days)
    if not memory.may_keep(text):
        return None
    asks_again = memory.was_withheld and memory.text == text
    change = None if memory.text is None or asks_again else since_last_read(memory.text, text, _WAY_TO_WHOLE)
    if change and len(change) >= len(text):
        change = None
    # Unless it is on record that this answer was short, asking again could not give the whole file.
    return change if memory.keep(text, withheld=change is not None) else None


def content(blocks: list[Any], host: str, conversation: str, tool: str, settings: Settings) -> list[Any] | None:
    """An MCP result's blocks, with one summary for all its text. Pictures and the like stay."""
    texts = [one["text"] for one in blocks if _is_text(one)]
    if summary := result("\n".join(texts), host, conversation, tool, settings):
        return [{"type": "text", "text": summary}, *(one for one in blocks if not _is_text(one))]
    return None


def _is_text(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") == "text" and isinstance(block.get("text"), str)


def saved_result(path: str, host: str, conversation: str, tool: str, settings: Settings) -> str | None:
    """For a result that the host has put in a file."""
    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        return result(file.read(), host, conversation, tool, settings)


def result(text: str, host: str, conversation: str, tool: str, settings: Settings) -> str | None:
    """The summary of a text that is larger than the budget. None unless all of it could be stored as the way back."""
    if len(text.encode(errors="replace")) <= settings.budget_bytes:
        return None
    from boundrun import runner
    from boundrun.digest import Job, digest
    from boundrun.store.record import Record
    from boundrun.store.retention import discard

    settings.quiet = False
    job = Job(Record(argv=[tool], host=host, conversation=conversation), settings)
    lines = (_in_lines(line) if len(line) > _LONG_LINE else line for line in text.split("\n"))
    sink = runner.stored(job, ["\n".join(lines).encode(errors="replace")])
    runner.close_capture(job, sink)
    if not job.record.id:
        return None
    if sink.failure or sink.dropped:
        discard(job.record)
        return None
    summary = digest(job, sink.chunks).summary
    runner.save(job, sink, len(summary.encode()))
    return summary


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
