"""The whole cost in parts that add up.

The host reports each prompt's size, so a prompt's growth is known. It is shared among what entered since the last call,
as far as their sizes can account for it; the rest is unexplained. Each part then pays for its tokens at every call.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from boundrun.audit.measures import (
    FIVE_MINUTES,
    HOUR,
    LOOSEST_BYTES,
    Finding,
    fresh_rate,
    gap_between,
    has_draft_count,
    uses_cache,
)
from boundrun.hosts.conversation import BYTES_PER_TOKEN, Call, Conversation, Thread, ToolResult, Weights

FIXED, OWN, USER = "fixed start", "earlier output and tool inputs", "user's text"
ATTACHED, KEPT, INHERITED = "hooks and attachments", "kept by compaction", "inherited history"
OUTPUT, UNEXPLAINED = "new output", "unexplained"
RESULTS, REWRITTEN = "tool results: ", "cache rewritten: "
EXPIRED, OTHER_MODEL, COMPACTED = REWRITTEN + "expired", REWRITTEN + "model changed", REWRITTEN + "compaction"
SHORTENED, NO_CAUSE = REWRITTEN + "history shortened", REWRITTEN + "cause unknown"
_PART_OF_TEXT = {"user": USER, "model": OWN, "setup": FIXED, "attachment": ATTACHED, "hook": ATTACHED}

# What a text's size can account for.
_DENSEST_BYTES = 1.5  # of a token, in digits and hashes
_FRAME_TOKENS = 100  # at most, of the tags and fixed words around a message, which transcripts do not record
_USUAL_UNSIZED_TOKENS, _MOST_UNSIZED_TOKENS = 1500, 5000  # an image
_PRIOR_TOKENS = 2000.0  # so that a few short texts do not decide how dense a thread's texts are
_LEAST_REWRITE_TOKENS = 1024  # a cache keeps whole blocks, so a prompt's last tokens are sent twice in any case
_SHARE_STEPS = 10_000  # shares have four decimals


class Rewrite(NamedTuple):
    part: str
    tokens: float
    weighted: float  # beyond the price of reading them from the cache
    gap_s: float | None


@dataclass
class Account:
    """One thread's cost."""

    host: str
    thread: Thread
    weighted: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # by part
    rewrites: list[Rewrite] = field(default_factory=list)


class _Arrival(NamedTuple):
    part: str
    bytes: int
    unsized: int = 0

    @property
    def usual(self) -> float:
        return self.bytes / BYTES_PER_TOKEN + self.unsized * _USUAL_UNSIZED_TOKENS

    @property
    def most(self) -> float:
        return self.bytes / _DENSEST_BYTES + self.unsized * _MOST_UNSIZED_TOKENS + _FRAME_TOKENS


Shares = list[tuple[str, float]]  # parts and their tokens, in the prompt's order


def accounts(conversations: list[Conversation], weights: Weights) -> list[Account]:
    found = [Account(each.host, thread) for each in conversations for thread in each.threads if thread.calls]
    for account in found:
        _Context(account, weights).charge_calls()
    return found


def by_part(found: list[Account]) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    for account in found:
        for part, weighted in account.weighted.items():
            sums[part] += weighted
    return sums


def parts(found: list[Account]) -> list[Finding]:
    """The largest first, and `unexplained` last. Rounding's remainder goes to the largest, so that they add up."""
    weighted = by_part(found)
    whole = round(sum(weighted.values()))
    if not whole:
        return []
    costs = {part: max(0, round(cost)) for part, cost in sorted(weighted.items(), key=lambda item: -item[1])}
    largest = next(iter(costs))
    costs = {part: cost for part, cost in costs.items() if cost or part == largest}
    costs[UNEXPLAINED] = costs.pop(UNEXPLAINED, 0)
    costs[largest] += whole - sum(costs.values())
    steps = {part: round(cost * _SHARE_STEPS / whole) for part, cost in costs.items()}
    steps[largest] += _SHARE_STEPS - sum(steps.values())
    return [{"part": part, "weighted": cost, "share": steps[part] / _SHARE_STEPS} for part, cost in costs.items()]


def part_of(result: ToolResult) -> str:
    return ATTACHED if result.kind == "hook" else _results_of(result.tool)


@cache
def _results_of(tool: str) -> str:
    return RESULTS + (tool or "unknown")


class _Context:
    """One thread's prompt, as tokens by part."""

    def __init__(self, account: Account, weights: Weights) -> None:
        self.thread, self.weights, self.account = account.thread, weights, account
        self.held: dict[str, float] = defaultdict(float)
        self.size = 0.0
        self.carried_price = 0.0  # of a token that has been in every prompt so far
        self.output_this_turn = 0.0
        self.measured = self.estimated = _PRIOR_TOKENS  # of what entered, by the growth and by its size
        self.lifetime = FIVE_MINUTES
        self.uses_cache = uses_cache(self.thread)

    def charge_calls(self) -> None:
        arrivals, compacted = self._arrivals(), {compaction.at for compaction in self.thread.compactions}
        before: Call | None = None
        waiting: list[_Arrival] = []
        is_compacted = False
        for at, call in enumerate(self.thread.calls):
            self.account.weighted[OUTPUT] += call.usage.output * self.weights.output
            waiting += arrivals.get(at, ())
            is_compacted = is_compacted or at in compacted
            if not call.usage.context:  # nothing is known of its prompt
                continue
            size_before = self.size
            if before is None or is_compacted:
                new = self._opened(call.usage.context, waiting, is_first=before is None, is_compacted=is_compacted)
            else:
                new = self._grown(call, before, waiting)
            self._charge(call, new, before, is_compacted, has_shrunk=self.size < size_before)
            before, waiting, is_compacted = call, [], False
        self._release(1, lambda _: True)

    def _arrivals(self) -> dict[int, list[_Arrival]]:
        found = defaultdict(list)
        compacted = {compaction.at for compaction in self.thread.compactions}
        for result in self.thread.results:
            if result.follows_compaction or result.at not in compacted:
                found[result.at].append(_Arrival(part_of(result), result.bytes, result.unsized))
        for text in self.thread.texts:
            found[text.at].append(_Arrival(_PART_OF_TEXT[text.origin], text.bytes, text.unsized))
        return found

    def _opened(self, size: int, arrivals: list[_Arrival], is_first: bool, is_compacted: bool) -> Shares:
        """No growth is known of a context's first prompt, so what entered it counts by its size."""
        self._release(1, lambda part: part != FIXED)
        self._shrink(self.size - size, lambda _: True)
        self.output_this_turn = 0
        room, opening = size - self.size, self.thread.opening
        own = [each for each in arrivals if each.part != FIXED]
        entered = _scaled(own, min(room, self._likely(own)))
        rest = room - sum(tokens for _, tokens in entered)
        fixed = 0 if not is_first else rest if opening is None else min(rest, opening)
        return [(FIXED, fixed), (KEPT if is_compacted else INHERITED, rest - fixed), *entered]

    def _grown(self, call: Call, before: Call, arrivals: list[_Arrival]) -> Shares:
        own = before.usage.output
        if has_draft_count(before):
            own, arrivals = 0, [_Arrival(OWN, before.written), *arrivals]
        if call.continues:
            arrivals = [*arrivals, _Arrival(RESULTS + "the server's own", 0, 1)]
        growth = call.usage.context - self.size
        rest = growth - own
        if rest < sum(each.bytes for each in arrivals) / LOOSEST_BYTES:
            return self._replaced(call, own, arrivals, growth)
        most = sum(each.most for each in arrivals)
        if rest <= most:
            explained = rest
            self.measured += rest
            self.estimated += sum(each.usual for each in arrivals)
        else:  # something entered that the transcript does not show
            explained = min(most, self._likely(arrivals))
        self.output_this_turn = own + self.output_this_turn * all(each.part != USER for each in arrivals)
        return [(OWN, own), *_scaled(arrivals, explained), (UNEXPLAINED, rest - explained)]

    def _likely(self, arrivals: list[_Arrival]) -> float:
        """Their tokens where the growth does not tell: as dense as the thread's other texts have been."""
        return sum(each.usual for each in arrivals) * self.measured / self.estimated

    def _replaced(self, call: Call, own: float, arrivals: list[_Arrival], growth: float) -> Shares:
        """The prompt grew by less than what entered, so something was not sent, or not sent again.

        Some models' reasoning is dropped at the user's next prompt. Hosts clear old results, and users rewind.
        """
        likely, is_new_turn = self._likely(arrivals), any(each.part == USER for each in arrivals)
        room = call.usage.context - min(self.size, self.held[FIXED])
        if call.usage.cache_read >= self.size - _LEAST_REWRITE_TOKENS or (growth >= 0 and not is_new_turn):
            room = growth  # the history is whole
        entered = max(0, min(likely, room))
        own = max(0, min(own, room - entered))
        excess = own + entered - growth
        if is_new_turn:
            dropped = min(own, excess)
            own, excess = own - dropped, excess - dropped
            excess -= self._shrink(min(excess, self.output_this_turn), lambda part: part == OWN)
        self.output_this_turn = own + self.output_this_turn * (not is_new_turn)
        excess -= self._shrink(excess, lambda part: part.startswith(RESULTS))
        excess -= self._shrink(excess, lambda part: part != FIXED)
        self._shrink(excess, lambda _: True)
        return [(OWN, own), *_scaled(arrivals, entered)]

    def _charge(self, call: Call, new: Shares, before: Call | None, is_compacted: bool, has_shrunk: bool) -> None:
        usage, read_rate = call.usage, self.weights.cache_read
        rate, lost = fresh_rate(usage, self.weights), max(0, self.size - usage.cache_read)
        self.carried_price += read_rate
        if before and self.uses_cache and lost >= _LEAST_REWRITE_TOKENS:
            gap = gap_between(before, call)
            if call.model != before.model:
                cause = OTHER_MODEL
            elif is_compacted or call.is_compaction:
                cause = COMPACTED
            else:
                cause = EXPIRED if (gap or 0) > self.lifetime else SHORTENED if has_shrunk else NO_CAUSE
            self.account.rewrites.append(Rewrite(cause, lost, lost * (rate - read_rate), gap))
            self.account.weighted[cause] += lost * (rate - read_rate)
        elif lost:
            self.carried_price += (rate - read_rate) * lost / self.size
        if usage.cache_write:
            self.lifetime = HOUR if usage.cache_write_1h else FIVE_MINUTES
        cached = max(0, usage.cache_read - self.size)
        for part, tokens in new:
            if tokens:
                from_cache = min(tokens, cached)
                cached -= from_cache
                self.account.weighted[part] += from_cache * read_rate + (tokens - from_cache) * rate
                self._hold(part, tokens)
        self.size = usage.context

    def _hold(self, part: str, tokens: float) -> None:
        """A token pays the rise of `carried_price` from when it enters to when it leaves: no call visits every part."""
        self.held[part] += tokens
        self.size += tokens
        self.account.weighted[part] -= tokens * self.carried_price

    def _release(self, share: float, is_among: Callable[[str], bool]) -> None:
        for part in filter(is_among, self.held):
            self._hold(part, -share * self.held[part])

    def _shrink(self, tokens: float, is_among: Callable[[str], bool]) -> float:
        """Takes up to `tokens` off these parts, by their size, and returns how many it took."""
        held = sum(self.held[part] for part in filter(is_among, self.held)) if tokens > 0 else 0
        if held <= 0:
            return 0
        self._release(min(1, tokens / held), is_among)
        return min(tokens, held)


def _scaled(arrivals: list[_Arrival], tokens: float) -> Shares:
    """`tokens` by their sizes. Even an empty result has a frame."""
    sizes = [each.usual + 1 for each in arrivals]
    whole = sum(sizes)
    return [(each.part, tokens * size / whole) for each, size in zip(arrivals, sizes, strict=True)]
