"""One model of a conversation, whichever host recorded it. It holds sizes and short labels, never a tool's output."""

from dataclasses import dataclass, field
from typing import Literal

BYTES_PER_TOKEN = 4

Kind = Literal["shell", "read", "search", "edit", "agent", "mcp", "hook", "other"]
Origin = Literal["user", "model", "setup", "attachment", "hook"]  # setup: instructions, and lists of tools and skills


@dataclass(slots=True)
class Usage:
    """Tokens, as the host reported them."""

    input: int = 0  # neither read from the cache nor written to it
    cache_read: int = 0
    cache_write_5m: int = 0  # also where the host does not say for how long
    cache_write_1h: int = 0
    output: int = 0

    @property
    def cache_write(self) -> int:
        return self.cache_write_5m + self.cache_write_1h

    @property
    def context(self) -> int:
        """The whole prompt."""
        return self.input + self.cache_read + self.cache_write


@dataclass(slots=True)
class Call:
    """One prompt that the model answered, counted once however often the transcripts repeat it."""

    time: float  # seconds since 1970; 0 if unknown
    model: str
    usage: Usage
    is_compaction: bool = False  # a summarising call that the host records like any other
    continues: bool = False  # it is part of the API call before it, in which the server ran a tool and asked again
    written: int = 0  # bytes of the reply in rows whose count of output was not final
    unlisted: "tuple[Call, ...]" = ()  # what the server had done for it, such as advice, and left out of its usage


@dataclass(slots=True)
class Check:
    """A run of tests, a build or a linter."""

    command: int  # equal for the same words in the same folder, whatever filters follow
    runner: int  # equal for `go test` with any arguments
    piped: bool
    failed: bool
    hidden: bool  # it failed, and neither the status nor boundrun said so
    by_boundrun: bool


@dataclass(slots=True)
class ToolResult:
    """What a tool answered, or a hook added."""

    at: int  # how many of the thread's calls came before it, so `calls[at]` is the first to be sent it
    tool: str  # the host's name for it
    kind: Kind
    target: str  # the command, path or pattern, cut to 300 characters
    bytes: int  # of what the model saw
    checksum: int = 0  # of the same
    part: str = ""  # of a read that asked for less than the file, such as "100:40"
    failed: bool = False
    host_cut: bool = False  # the host truncated it, or put a preview in its place
    is_summary: bool = False  # boundrun wrote it
    summary_bytes: int | None = None  # of a shell result: what boundrun would have delivered, if that was worked out
    unsized: int = 0  # images and other blocks whose tokens cannot be told from their bytes
    follows_compaction: bool = False  # a hook added it between a compaction and the next call
    is_poll: bool = False  # more output of a command that an earlier call started
    may_edit: bool = False  # of a shell result, like the next two
    unasked: bool = False  # boundrun spoke, and the command does not name it
    check: Check | None = None

    @property
    def tokens(self) -> int:
        """An estimate."""
        return -(-self.bytes // BYTES_PER_TOKEN)


@dataclass(slots=True)
class Text:
    """Whatever else entered the context."""

    at: int  # as of a result
    origin: Origin
    bytes: int
    unsized: int = 0


@dataclass(slots=True)
class Compaction:
    at: int  # `calls[at]` is the first call after it
    time: float = 0
    tokens_before: int | None = None
    tokens_after: int | None = None
    seconds: float | None = None
    unlisted_call: Call | None = None  # the summarising call, where the host keeps it out of the transcript


@dataclass(slots=True)
class Prompt:
    """Something that the user typed."""

    at: int  # `calls[at]` is the first call that answers it
    time: float
    text: str  # cut to 300 characters


@dataclass(slots=True)
class Thread:
    """One context window's history: the main agent's, or a subagent's."""

    id: str
    is_subagent: bool = False
    calls: list[Call] = field(default_factory=list)
    results: list[ToolResult] = field(default_factory=list)
    compactions: list[Compaction] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    # If its history began before `calls`, in a parent or before the time asked for: the first prompt's size, or 0.
    opening: int | None = None


@dataclass(slots=True)
class Conversation:
    id: str
    host: str
    project: str  # the folder that it started in
    path: str  # of its main transcript
    threads: list[Thread] = field(default_factory=list)  # the main one first
    usage_rows: int = 0  # rows that carry usage, repeats and replays included
    raw_tokens: int = 0  # what adding up all of those rows would give
    used: set[str] = field(default_factory=set)  # "skill:NAME" and "mcp:SERVER" for each that was called


@dataclass(slots=True)
class Damage:
    """What could not be read in one file. The rest of it was."""

    path: str
    torn_last_line: bool = False
    bad_lines: int = 0
    unknown_rows: dict[str, int] = field(default_factory=dict)  # by type
    error: str = ""  # why the file could not be read at all


@dataclass(frozen=True)
class Weights:
    """What a token of each kind costs, in uncached input tokens."""

    cache_read: float = 0.1
    cache_write_5m: float = 1.25
    cache_write_1h: float = 2.0
    output: float = 5.0

    def of(self, usage: Usage) -> float:
        return (
            usage.input
            + usage.cache_read * self.cache_read
            + usage.cache_write_5m * self.cache_write_5m
            + usage.cache_write_1h * self.cache_write_1h
            + usage.output * self.output
        )
