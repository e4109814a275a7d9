"""How far each conversation has looked into a run's log, for `show --new`."""

import os

from boundrun.base import files
from boundrun.store import append_anywhere, searched_folders
from boundrun.store.record import Record

FOLDER = "looks"


def _name(record: Record, conversation: str | None) -> str:
    return os.path.join(FOLDER, f"{record.id}-{files.name_for(conversation or '', record.log)}")


def offset(record: Record, conversation: str | None) -> int:
    texts = (files.text_or_empty(os.path.join(root, _name(record, conversation))) for root in searched_folders())
    return max((int(word) for text in texts for word in text.split() if word.isdecimal()), default=0)


def note(record: Record, conversation: str | None, reached: int) -> None:
    append_anywhere(_name(record, conversation), b"%d\n" % reached, most_bytes=1000)


def sweep(root: str, keep_days: float) -> None:
    files.remove_older(os.path.join(root, FOLDER), keep_days * 86400)
