"""True counts, and what adding up the transcripts' rows would have given instead."""

from boundrun.audit.measures import (
    Finding,
    added,
    all_calls,
    all_threads,
    has_draft_count,
    token_counts,
    turns,
    unlisted_calls,
)
from boundrun.hosts.conversation import BYTES_PER_TOKEN, Conversation


def totals(conversations: list[Conversation]) -> dict[str, int]:
    """All as reported by the host. A turn is one API call."""
    return {
        "conversations": len(conversations),
        "turns": turns(all_calls(conversations)),
        **token_counts(added(all_calls(conversations))),
        "compactions": sum(len(thread.compactions) for thread in all_threads(conversations)),
    }


def uncounted_output(conversations: list[Conversation]) -> Finding:
    """What replies wrote beyond the host's count, by their size. It is in no total."""
    calls = list(filter(has_draft_count, all_calls(conversations)))
    tokens = sum(call.written // BYTES_PER_TOKEN - call.usage.output for call in calls)
    return {"basis": "estimated", "calls": len(calls), "tokens": tokens}


def overcount(conversations: list[Conversation]) -> Finding:
    usage = added(all_calls(conversations))
    tokens = usage.context + usage.output
    raw_tokens = sum(conversation.raw_tokens for conversation in conversations)
    unlisted = unlisted_calls(conversations)
    return {
        "basis": "reported",
        "rows": sum(conversation.usage_rows for conversation in conversations),
        "calls": turns(all_calls(conversations)),
        "raw_tokens": raw_tokens,
        "tokens": tokens,
        "factor": round(raw_tokens / tokens, 2) if tokens else None,
        "unlisted": {"calls": len(unlisted), **token_counts(added(unlisted))},
    }
