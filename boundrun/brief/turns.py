"""What happens at the turns of a conversation's life."""

from boundrun.base.settings import Settings
from boundrun.brief import briefing
from boundrun.hosts.events import Turn
from boundrun.read import rereads


def at_turn(host: str, turn: Turn, settings: Settings) -> str | None:
    """The text to add to the context, if any."""
    stage, conversation = turn.stage, turn.conversation
    if stage in ("compacting", "subagent compacting", "compacted"):
        rereads.forget(conversation)
    line = briefing.pointer(conversation, settings) if stage == "started" and settings.brief_pointer else None
    if not settings.brief or stage == "subagent compacting":
        return line
    subject = (
        briefing.Subject(conversation, host, turn.transcript)
        if turn.transcript
        else briefing.subject_called(conversation, host)
    )
    if stage == "compacted":
        return briefing.brief_of(briefing.gathered(subject, settings), settings)
    work = briefing.gathered(subject, settings) if stage in ("paused", "compacting") else None
    briefing.save_checkpoint(subject, work, settings)
    return line
