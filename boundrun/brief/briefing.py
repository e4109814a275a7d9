"""Gathers a conversation's working state from its transcript, its checkpoint, the store and git."""

import os
import shlex
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from heapq import merge
from itertools import takewhile

from boundrun.base.settings import BYTES_PER_TOKEN, Settings
from boundrun.base.text import printable
from boundrun.base.words import counted, duration
from boundrun.brief import outcomes
from boundrun.brief.git_state import add_other_edits, git_state
from boundrun.brief.text import brief
from boundrun.brief.work import Work, work_from
from boundrun.hosts import HOSTS, host_called, hosts_with
from boundrun.hosts.locate import compaction_in, transcript_of
from boundrun.store import checkpoints, find
from boundrun.store.record import Record

_RECENT_S = 3 * 86400
# A host writes its last rows just after the hook at the end has run.
_LAST_ROWS_S = 5


@dataclass
class Subject:
    """A conversation. Without an id, the project's runs stand for it."""

    id: str | None
    host: str | None = None
    transcript: str | None = None


def subject_called(conversation: str, host: str | None = None) -> Subject:
    saved = checkpoints.load(conversation)
    host = host or saved.get("host") or next((run.host for run in find.of_conversation(conversation)), None)
    for candidate in [host] if host else filter(compaction_in, HOSTS):
        if transcript := transcript_of(candidate, conversation):
            return Subject(conversation, candidate, transcript)
    return Subject(conversation, host, saved.get("transcript"))


def latest_subject(project: str) -> Subject:
    """The project's conversation that was last at work."""
    active = [(_last_active(saved), saved["conversation"]) for saved in checkpoints.of_project(project)]
    active += [found for host in hosts_with("locate") for found in host.module("locate").conversations_in(project)]
    if (run := next(find.of_project(project), None)) and (run.conversation or not active):
        active.append((run.started, run.conversation or ""))
    conversation = max(active, default=(0, ""))[1]
    return subject_called(conversation) if conversation else Subject(None)


def gathered(subject: Subject, settings: Settings) -> Work:
    work = _from_transcript(subject, settings.folder)
    if work == Work() and subject.id and (saved := checkpoints.load(subject.id).get("work")):
        work = work_from(saved)
    outcomes.add_runs(work, _runs(subject, work.began, settings.project))
    outcomes.judge(work, settings, subject.host, subject.id)
    return work


def brief_of(work: Work, settings: Settings) -> str:
    if git := git_state(settings.project):
        add_other_edits(work, settings.project, git)
    return brief(work, git, settings.folder, settings.brief_budget * BYTES_PER_TOKEN)


def save_checkpoint(subject: Subject, work: Work | None, settings: Settings) -> None:
    """Without `work` it only notes where the transcript is, so that it is found after a crash."""
    if subject.id:
        data = checkpoints.load(subject.id) | {"host": subject.host, "transcript": subject.transcript}
        data |= {"work": asdict(work), "gathered": time.time()} if work else {}
        with suppress(OSError):  # the transcript is still there
            checkpoints.save(subject.id, settings.project, data, settings.keep_days)


def pointer(own: str, settings: Settings) -> str | None:
    """One line of counts on the project's last conversation that did any work, if it left some unfinished."""
    for saved in sorted(checkpoints.of_project(settings.project), key=_last_active, reverse=True):
        active = _last_active(saved)
        idle_s = time.time() - active
        if saved["conversation"] == own or idle_s > _RECENT_S:
            continue
        is_current = saved.get("gathered", 0) + _LAST_ROWS_S >= active
        work = work_from(saved["work"]) if is_current else gathered(subject_called(saved["conversation"]), settings)
        if left := _unfinished(work, settings):
            way = f"boundrun brief --conversation {shlex.quote(printable(saved['conversation'][:100]))}"
            return f"[boundrun] Unfinished work in this project, {duration(max(int(idle_s), 0))} ago ({left}): {way}"
        if work.commands or work.files:
            break
    return None


def _runs(subject: Subject, began: float, project: str) -> Iterator[Record]:
    """Newest first: the conversation's own, and those that were made in the project meanwhile from a terminal."""
    if not subject.id:
        return find.of_project(project)
    meanwhile = takewhile(lambda run: 0 < began <= run.started, find.of_project(project))
    unowned = (run for run in meanwhile if run.conversation is None)
    return iter(merge(find.of_conversation(subject.id), unowned, key=lambda run: -run.started))


def _unfinished(work: Work, settings: Settings) -> str:
    edited = [path for path, file in work.files.items() if file.edited_at is not None]
    git = git_state(settings.project) if edited else None
    pending = tuple(git.changes) if git else ()  # a new folder stands for its files
    counts = {
        "failed command": sum(ran.failed for ran in work.commands.values()),
        "open to-do": len(work.todos),
        "uncommitted file": sum(path.startswith(pending) for path in edited),
    }
    return ", ".join(counted(number, noun) for noun, number in counts.items() if number)


def _last_active(saved: dict[str, object]) -> float:
    """By its transcript, unless that is a database which other conversations share."""
    with suppress(OSError):
        if compaction_in(str(saved["host"])):
            return os.path.getmtime(str(saved["transcript"]))
    return float(str(saved["saved"]))


def _from_transcript(subject: Subject, folder: str) -> Work:
    work, host = Work(), host_called(subject.host) if subject.host and subject.host in HOSTS else None
    if host and host.has("work") and subject.transcript and os.path.isfile(subject.transcript):
        try:
            host.module("work").read(subject.transcript, subject.id or "", folder, work)
        except OSError:
            return Work()
    return work
