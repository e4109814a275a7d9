"""Finds stored runs."""

from __future__ import annotations

import os

from boundrun.base.errors import UsageError
from boundrun.store import searched_folders
from boundrun.store.journal import journal_path, newest_first
from boundrun.store.record import Record, is_id, load, load_if_sound

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def listed(kind: str, *key: str) -> Iterator[Record]:
    """The runs of one journal, newest first, from every place that holds a store."""
    each = [_listed_in(root, kind, key) for root in searched_folders()]
    if len(each) == 1:
        return each[0]
    from heapq import merge

    return iter(merge(*each, key=lambda record: -record.started))


def _listed_in(root: str, kind: str, key: tuple[str, ...]) -> Iterator[Record]:
    for run_id in newest_first(journal_path(root, kind, *key)):
        if record := load_if_sound(root, run_id):
            yield record


def of_project(project: str) -> Iterator[Record]:
    return (record for record in listed("project", project) if record.project == project)


def of_conversation(conversation: str) -> Iterator[Record]:
    return (record for record in listed("conversation", conversation) if record.conversation == conversation)


def with_id(run_id: str) -> Record | None:
    return next(filter(None, (load_if_sound(root, run_id) for root in searched_folders())), None)


def resolve(wanted: str | None, project: str, conversation: str | None = None) -> Record:
    """The run with this id, name or unique prefix. With none given, the conversation's latest, else the project's."""
    if wanted is None:
        own = (record for record in of_conversation(conversation or "") if record.project == project)
        if latest := next(own, None) or next(of_project(project), None):
            return latest
        raise UsageError("no run of this project is stored; `boundrun list --all` shows the others")
    run_id = wanted.strip().lower()
    for root in searched_folders():
        if record := load(root, run_id):
            return record
    if record := _named(wanted, project):
        return record
    matches = [
        (root, stored) for root in searched_folders() for stored in stored_ids(root) if stored.startswith(run_id)
    ]
    if is_id(run_id) and len(matches) > 1:
        raise UsageError(f"{wanted!r} fits {len(matches)} runs: {', '.join(one for _, one in matches[:6])}")
    if is_id(run_id) and matches and (record := load(*matches[0])):
        return record
    raise UsageError(f"no run {wanted!r}; `boundrun list` shows those that are kept")


def _named(name: str, project: str) -> Record | None:
    elsewhere = None
    for record in listed("name", name):
        if record.name == name:
            if record.project == project:
                return record
            elsewhere = elsewhere or record
    return elsewhere


def stored_ids(root: str) -> list[str]:
    try:
        names = os.listdir(os.path.join(root, "runs"))
    except OSError:
        return []
    return [name[:-5] for name in names if name.endswith(".json")]
