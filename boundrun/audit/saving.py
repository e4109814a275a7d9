"""What boundrun would have saved on the shell results in the transcripts."""

from collections import Counter, defaultdict
from heapq import nlargest
from operator import itemgetter

from boundrun.audit.measures import Finding, Tariff, added, all_calls, all_threads, context_ends, share, turns
from boundrun.hosts.conversation import BYTES_PER_TOKEN, Conversation, ToolResult, Weights

LISTED = 10
_SUMS = ("results", "tokens_before", "tokens_after", "tokens", "raw", "weighted")


def tokens_saved(result: ToolResult) -> int:
    """Against what the host delivered. Negative where the summary is the longer."""
    if result.kind != "shell" or result.is_summary or result.summary_bytes is None:
        return 0
    return result.tokens + result.summary_bytes // -BYTES_PER_TOKEN


def would_have_saved(conversations: list[Conversation], weights: Weights) -> Finding:
    """`tokens` is the saving counted once; `raw` and `weighted` are the rent that it would not have paid."""
    seen: Counter[str] = Counter()
    whole, cut = dict.fromkeys(_SUMS, 0), dict.fromkeys(_SUMS, 0)
    commands: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys((*_SUMS, "host_cut"), 0))
    for thread in all_threads(conversations):
        tariff = Tariff(thread, weights)
        for result, end in zip(thread.results, context_ends(thread), strict=True):
            if result.kind != "shell":
                continue
            seen["shell_results"] += 1
            if result.is_summary or result.summary_bytes is None:
                seen["already_summaries" if result.is_summary else "left_alone"] += 1
                continue
            saved = tokens_saved(result)
            calls, rate = tariff.stay(result.at, end)
            figures = (1, result.tokens, result.tokens - saved, saved, saved * calls, round(saved * rate))
            tallies = [whole, cut] if result.host_cut else [whole]
            if saved:
                seen["shortened" if saved > 0 else "lengthened"] += 1
                commands[result.target]["host_cut"] += result.host_cut
                tallies.append(commands[result.target])
            for tally in tallies:
                for name, figure in zip(_SUMS, figures, strict=True):
                    tally[name] += figure

    cost = weights.of(added(all_calls(conversations)))
    rows = ({"command": command, **tally} for command, tally in commands.items())
    return {
        "basis": "estimated",
        **{key: seen[key] for key in ("shell_results", "already_summaries", "left_alone", "shortened", "lengthened")},
        **whole,
        "share": share(whole["weighted"], cost),
        "break_even_calls": round(max(0, whole["weighted"]) * turns(all_calls(conversations)) / cost, 1)
        if cost
        else 0.0,
        "host_cut": cut,
        "commands": nlargest(LISTED, rows, key=itemgetter("weighted")),
        "note": "Assumes that the agent would have made the same calls, with no extra `boundrun show` or rerun.",
    }
