"""What happens at the turns of a conversation's life, which each host announces in its own way."""

from boundrun.hosts import briefing, rereads
from boundrun.hosts.briefing import Subject
from boundrun.hosts.payload import Payload
from boundrun.hosts.rows import string
from boundrun.settings import Settings


def answer(host: str, conversation: str, payload: Payload, settings: Settings) -> dict[str, object] | None:
    """For Claude Code and Codex, whose events agree."""
    subject = Subject(conversation, host, string(payload.get("transcript_path")) or None)
    event, source = payload.get("hook_event_name"), payload.get("source")
    text = None
    if event != "SessionStart":
        paused(subject, settings, is_compacting=event == "PreCompact")
    elif source == "compact":
        text = compacted(subject, settings)
    else:
        text = started(subject, settings, is_new=source in ("startup", "clear"))
    return payload.reply(additionalContext=text) if text else None


def started(subject: Subject, settings: Settings, is_new: bool) -> str | None:
    line = briefing.pointer(subject.id or "", settings) if is_new and settings.brief_pointer else None
    if settings.brief:
        briefing.save_checkpoint(subject, None, settings)
    return line


def paused(subject: Subject, settings: Settings, is_compacting: bool) -> None:
    if is_compacting:
        rereads.forget(subject.id or "")
    if settings.brief:
        briefing.save_checkpoint(subject, briefing.gathered(subject, settings), settings)


def compacted(subject: Subject, settings: Settings) -> str | None:
    rereads.forget(subject.id or "")
    return briefing.brief_of(briefing.gathered(subject, settings), settings) if settings.brief else None
