"""What each tool result cost by staying in the context, which the JSON calls its rent, and the costly patterns."""

import re
from collections.abc import Iterator
from heapq import nlargest
from operator import itemgetter

from boundrun.audit.measures import Finding, Tariff, added, all_calls, context_ends, share
from boundrun.audit.quality import waste
from boundrun.audit.waste import is_read, oversize
from boundrun.hosts.conversation import Conversation, Thread, ToolResult, Weights

LARGE_READ_TOKENS = 5000
OFFENDERS = 20
# Commands that change the project or what it runs on: a rerun after one is no loop.
CHANGES = re.compile(
    r"\b(?:sed|perl) -\w{0,4}i|<<|\s>>?+ ?+(?!/dev/|&)|--(?:fix|write)\b"
    r"|\b(?:mv|cp|rm|tee|patch|apply_patch|install|fmt|format|git (?:apply|checkout|restore|stash|reset|pull))\b"
)

REMEDIES = {
    "noisy command": "Run it through boundrun, which keeps the log and prints a summary.",
    "large read": "Read an outline or a range of lines.",
    "repeated read": "The same text was still in the context: refer to it, or read only what changed.",
    "broad search": "Narrow the pattern or the folder, or list the files' names first.",
    "wordy hook": "Have it say less, or say it only when it has changed.",
    "retry loop": "It failed again with no edit seen between: reopen the log with boundrun show instead.",
    "read again after compaction": "Compact between tasks, and keep a note of what the files held.",
}


def thread_rents(thread: Thread, weights: Weights) -> list[Finding]:
    """One entry for each of the thread's results, in order."""
    tariff = Tariff(thread, weights)
    ends = context_ends(thread)
    rents = []
    for result, end, pattern in zip(thread.results, ends, _patterns(thread.results, ends), strict=True):
        calls, rate = tariff.stay(result.at, end)
        tokens = result.tokens
        rents.append(
            {
                "tokens": tokens,
                "later_calls": calls,
                "raw": tokens * calls,
                "weighted": round(tokens * rate),
                "pattern": pattern,
            }
        )
    return rents


def rent(conversations: list[Conversation], weights: Weights) -> Finding:
    sums = {"results": 0, "tokens": 0, "raw": 0, "weighted": 0}
    by_pattern = {pattern: dict(sums) for pattern in REMEDIES}
    rank = itemgetter("weighted", "raw")
    candidates = []
    for conversation in conversations:
        for thread in conversation.threads:
            rents = thread_rents(thread, weights)
            for entry in rents:
                for tally in (sums, by_pattern[entry["pattern"]]) if entry["pattern"] else (sums,):
                    tally["results"] += 1
                    for name in ("tokens", "raw", "weighted"):
                        tally[name] += entry[name]
            worst = nlargest(OFFENDERS, zip(rents, thread.results, strict=True), key=lambda pair: rank(pair[0]))
            candidates += [_offender(conversation, thread, result, entry) for entry, result in worst if entry["raw"]]
            if len(candidates) > 10 * OFFENDERS:
                candidates = nlargest(OFFENDERS, candidates, key=rank)
    patterns = [{"pattern": p, "remedy": REMEDIES[p], **tally} for p, tally in by_pattern.items() if tally["results"]]
    return {
        "basis": "estimated",
        **sums,
        "share": share(sums["weighted"], weights.of(added(all_calls(conversations)))),
        "offenders": nlargest(OFFENDERS, candidates, key=rank),
        "patterns": sorted(patterns, key=rank, reverse=True),
    }


def _offender(conversation: Conversation, thread: Thread, result: ToolResult, entry: Finding) -> Finding:
    return {
        "conversation": conversation.id,
        "thread": thread.id,
        "at": result.at,
        "tool": result.tool,
        "kind": result.kind,
        "target": result.target,
        "host_cut": result.host_cut,
        **entry,
        "remedy": REMEDIES.get(entry["pattern"]),
    }


def rereads(results: list[ToolResult], ends: list[int]) -> Iterator[bool]:
    """Whether each result is its context's first read of something that was read before a compaction."""
    last_read_in: dict[tuple[str, str], int] = {}
    file_read_in: dict[str, int] = {}  # the first context that read any of it
    for result, end in zip(results, ends, strict=True):
        if not is_read(result):
            yield False
            continue
        request = (result.target, result.part)
        yield file_read_in.setdefault(result.target, end) != end and last_read_in.get(request) != end
        last_read_in[request] = end


def _patterns(results: list[ToolResult], ends: list[int]) -> Iterator[str | None]:
    repeats = (entry["why"] == "repeat" for entry in waste(results, ends))
    failing: set[str] = set()  # commands that have failed since the last edit
    for result, repeat, reread in zip(results, repeats, rereads(results, ends), strict=True):
        is_shell = result.kind == "shell"
        if reread:
            yield "read again after compaction"
        elif is_read(result) and repeat:
            yield "repeated read"
        elif is_shell and result.failed and result.target in failing:
            yield "retry loop"
        elif result.kind == "read" and result.tokens > LARGE_READ_TOKENS:
            yield "large read"
        elif result.kind == "search" and oversize(result):
            yield "broad search"
        elif is_shell and oversize(result):
            yield "noisy command"
        elif result.kind == "hook" and (repeat or oversize(result)):
            yield "wordy hook"
        else:
            yield None
        if not result.failed and (result.kind == "edit" or (is_shell and CHANGES.search(result.target))):
            failing.clear()
        elif is_shell and result.failed and result.target:
            failing.add(result.target)
        elif is_shell:
            failing.discard(result.target)
