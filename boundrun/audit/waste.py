"""The one definition of waste and quality. It takes a result at a time, so the status line can go on where it was."""

from __future__ import annotations

from boundrun.base.settings import BYTES_PER_TOKEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace

    from boundrun.hosts.conversation import ToolResult

    Result = ToolResult | SimpleNamespace  # hooks cannot afford to import a dataclass
    Verdict = tuple[int, int, str]  # a result's place in the context, its wasted tokens, and why

OVERSIZED_TOKENS = 2000  # a run's default budget


def tokens_of(result: Result) -> int:
    return -(-result.bytes // BYTES_PER_TOKEN)


def is_read(result: Result) -> bool:
    return result.kind == "read" and not result.failed


def oversize(result: Result) -> int:
    """Reads and subagents' answers were asked for at their length, and a summary is already bounded."""
    if result.kind not in ("shell", "search", "mcp", "hook") or result.is_summary:
        return 0
    return max(0, tokens_of(result) - OVERSIZED_TOKENS)


class Tally:
    """The results of one context. Its attributes are plain JSON."""

    def __init__(self) -> None:
        self.results = self.tokens = self.wasted = 0
        self.latest: dict[str, int] = {}  # what each request said last
        self.reads: dict[str, dict[str, list[list[int]]]] = {}  # file -> part -> place, text, tokens; none is waste yet

    def add(self, result: Result) -> list[Verdict]:
        """What is waste now that was not before: this result, or reads that it replaces."""
        place, tokens = self.results, tokens_of(result)
        text = result.bytes << 32 | result.checksum if result.checksum else 0  # 0 equals no other text
        request = f"{result.tool}\t{result.part}\t{result.target}"
        verdicts = self._supersede(result, text) if is_read(result) and not result.host_cut else []
        if text and result.kind != "edit" and self.latest.get(request) == text:
            verdicts.append((place, tokens, "repeat"))
        elif is_read(result):
            self.reads.setdefault(result.target, {}).setdefault(result.part, []).append([place, text, tokens])
        elif excess := oversize(result):
            verdicts.append((place, excess, "oversized"))
        self.latest[request] = text
        self.results += 1
        self.tokens += tokens
        self.wasted += sum(wasted for _, wasted, _ in verdicts)
        return verdicts

    def _supersede(self, read: Result, text: int) -> list[Verdict]:
        """The same lines with other text are replaced, and every part by the whole file."""
        parts = self.reads.get(read.target, {})
        verdicts = []
        for part in [read.part] if read.part else list(parts):
            for place, earlier_text, tokens in parts.pop(part, []):
                if part == read.part and text and earlier_text == text:
                    parts.setdefault(part, []).append([place, earlier_text, tokens])
                else:
                    verdicts.append((place, tokens, "superseded"))
        return verdicts

    def quality(self, reported: int, unsent: int) -> int:
        """From 0 to 100. `reported` is the last call's prompt and output, and `unsent` the results since."""
        return round(100 * (1 - self.wasted / max(reported + unsent, self.tokens))) if self.wasted else 100
