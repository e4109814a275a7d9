"""What each tool result cost by staying in the context, and how much of a context is waste."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import accumulate, groupby
from operator import itemgetter

from boundrun.audit.measures import Finding, added, all_calls, context_ends, fresh_rate, share
from boundrun.audit.model import Conversation, Thread, ToolResult, Weights

OVERSIZED_TOKENS = 2000  # a run's default budget
LARGE_READ_TOKENS = 5000
OFFENDERS = 20

REMEDIES = {
    "noisy command": "Run it through boundrun, which keeps the log and prints a summary.",
    "large read": "Read an outline or a range of lines.",
    "repeated read": "The same text was still in the context: refer to it, or read only what changed.",
    "broad search": "Narrow the pattern or the folder, or list the files' names first.",
    "retry loop": "It failed again with no edit between: reopen the log with boundrun show instead.",
    "read again after compaction": "Compact between tasks, and keep a note of what the files held.",
}


class Tariff:
    """What one token costs from the call that is first sent it until it leaves the context."""

    def __init__(self, thread: Thread, weights: Weights) -> None:
        self._first = [fresh_rate(call.usage, weights) for call in thread.calls]
        calls = zip(thread.calls, self._first, strict=True)
        again = (weights.cache_read if call.usage.cache_read else rate for call, rate in calls)
        self._again_before = [0.0, *accumulate(again)]

    def stay(self, at: int, end: int) -> tuple[int, float]:
        """The number of calls, and the sum of their weights."""
        end = min(end, len(self._first))
        if at >= end:
            return 0, 0.0
        return end - at, self._first[at] + self._again_before[end] - self._again_before[at + 1]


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


def _is_read(result: ToolResult) -> bool:
    return result.kind == "read" and not result.failed


def _same_text(one: ToolResult, other: ToolResult) -> bool:
    return one.checksum != 0 and (one.checksum, one.bytes) == (other.checksum, other.bytes)


def _contexts(results: list[ToolResult], ends: list[int]) -> Iterator[list[ToolResult]]:
    for _, pairs in groupby(zip(ends, results, strict=True), key=itemgetter(0)):
        yield [result for _, result in pairs]


def _repeats(context: list[ToolResult]) -> Iterator[bool]:
    """Whether each result says just what the same request said the last time."""
    latest: dict[tuple[str, str, str], ToolResult] = {}
    for result in context:
        request = (result.tool, result.target, result.part)
        before = latest.get(request)
        yield before is not None and result.kind != "edit" and _same_text(before, result)
        latest[request] = result


def rereads(results: list[ToolResult], ends: list[int]) -> Iterator[bool]:
    """Whether each result is its context's first read of something that was read before a compaction."""
    last_read_in: dict[tuple[str, str], int] = {}
    file_read_in: dict[str, int] = {}  # the first context that read any of it
    for result, end in zip(results, ends, strict=True):
        if not _is_read(result):
            yield False
            continue
        request = (result.target, result.part)
        yield file_read_in.setdefault(result.target, end) != end and last_read_in.get(request) != end
        last_read_in[request] = end


def _patterns(results: list[ToolResult], ends: list[int]) -> Iterator[str | None]:
    repeats = (repeat for context in _contexts(results, ends) for repeat in _repeats(context))
    failing: set[str] = set()  # commands that have failed since the last edit
    for result, repeat, reread in zip(results, repeats, rereads(results, ends), strict=True):
        is_shell = result.kind == "shell"
        if reread:
            yield "read again after compaction"
        elif _is_read(result) and repeat:
            yield "repeated read"
        elif is_shell and result.failed and result.target in failing:
            yield "retry loop"
        elif result.kind == "read" and result.tokens > LARGE_READ_TOKENS:
            yield "large read"
        elif result.kind == "search" and _oversize(result):
            yield "broad search"
        elif is_shell and _oversize(result):
            yield "noisy command"
        else:
            yield None
        if result.kind == "edit" and not result.failed:
            failing.clear()
        elif is_shell and result.failed and result.target:
            failing.add(result.target)
        elif is_shell:
            failing.discard(result.target)


def _oversize(result: ToolResult) -> int:
    """Reads and subagents' answers were asked for at their length, and a summary is already bounded."""
    if result.kind not in ("shell", "search", "mcp") or result.is_summary:
        return 0
    return max(0, result.tokens - OVERSIZED_TOKENS)


def _superseded(context: list[ToolResult]) -> list[bool]:
    """Whether each result is a read that a later one replaced: the same lines changed, or the whole file."""
    following: dict[tuple[str, str], tuple[ToolResult, bool]] = {}
    answers = []
    for result in reversed(context):
        stale = False
        if _is_read(result):
            request = (result.target, result.part)
            if request in following:
                later, later_is_stale = following[request]
                stale = later_is_stale or not _same_text(result, later)
            stale = stale or (bool(result.part) and (result.target, "") in following)
            if not result.host_cut:
                following[request] = (result, stale)
        answers.append(stale)
    return answers[::-1]


def waste(thread: Thread) -> list[Finding]:
    """For each result, in order: its wasted `tokens`, and `why`: "repeat", "superseded", "oversized" or None."""
    found: list[Finding] = []
    for context in _contexts(thread.results, context_ends(thread)):
        for result, repeat, stale in zip(context, _repeats(context), _superseded(context), strict=True):
            if repeat or stale:
                found.append({"tokens": result.tokens, "why": "repeat" if repeat else "superseded"})
            else:
                excess = _oversize(result)
                found.append({"tokens": excess, "why": "oversized" if excess else None})
    return found


def quality(thread: Thread) -> int:
    """The share of the current context that is not waste, from 0 to 100."""
    calls = len(thread.calls)
    results = [result for result, end in zip(thread.results, context_ends(thread), strict=True) if end > calls]
    wasted: int = sum(entry["tokens"] for entry in waste(Thread(thread.id, calls=thread.calls, results=results)))
    if not wasted:
        return 100
    reported = thread.calls[-1].usage.context + thread.calls[-1].usage.output if calls else 0
    unsent = sum(result.tokens for result in results if result.at >= calls)
    context = max(reported + unsent, sum(result.tokens for result in results))
    return round(100 * (1 - wasted / context))
