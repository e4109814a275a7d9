"""What a hook can be told, in terms that all hosts share. `reply` puts our answer into the host's own form."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Literal

    from boundrun.hosts.permissions import Permission

    Reply = Callable[[str], dict[str, object]]
    # "resumed" is any start but a new conversation's. A subagent gets no brief: the state at hand is its parent's.
    Stage = Literal["started", "resumed", "paused", "compacting", "subagent compacting", "compacted"]


class Gauge:
    """What a payload says of the context. A figure that it does not give is 0, or None."""

    conversation = transcript = model = ""
    is_subagent = False
    window_tokens = prompt_tokens = 0
    fill: int | None = None  # in percent


class Reader:
    """`name` is the tool that it reads with, and the subagent. `compaction` finds one in the transcript."""

    def __init__(self, conversation: str, name: str, transcript: str | None = None, compaction: bytes = b"") -> None:
        self.conversation, self.name, self.transcript, self.compaction = conversation, name, transcript, compaction


class Event:
    reply: Reply


class Turn(Event):
    """In a conversation's life. Without a `transcript`, it is looked for."""

    def __init__(self, stage: Stage, conversation: str, transcript: str | None, reply: Reply) -> None:
        self.stage, self.conversation, self.transcript, self.reply = stage, conversation, transcript, reply


class Prompted(Event):
    def __init__(self, gauge: Gauge, reply: Reply) -> None:
        self.gauge, self.reply = gauge, reply


class Proposed(Event):
    """A shell call, before the host has decided on it. Without `ask`, a hook cannot have the user asked."""

    def __init__(
        self, command: str, permissions: Callable[[], list[Permission]], deny: Reply, ask: Reply | None = None
    ) -> None:
        self.command, self.permissions, self.deny, self.ask = command, permissions, deny, ask


class Starting(Event):
    """The same, in a host that tells only the hook whether a call is for the background."""

    def __init__(self, conversation: str, call: Proposed, in_background: bool, gauge: Gauge) -> None:
        self.conversation, self.call, self.in_background, self.gauge = conversation, call, in_background, gauge


class Finished(Event):
    """A shell call with its result."""

    def __init__(
        self,
        conversation: str | None,
        command: str,
        folder: str,
        exit: int,
        chunks: Iterable[bytes],
        reply: Reply,
        may_replace: Callable[[], bool] = lambda: True,
    ) -> None:
        self.conversation, self.command, self.folder, self.exit = conversation, command, folder, exit
        self.chunks, self.reply, self.may_replace = chunks, reply, may_replace


class FileRead(Event):
    """The host's own tool has read a whole file."""

    def __init__(self, reader: Reader, path: str, text: str, reply: Reply) -> None:
        self.reader, self.path, self.text, self.reply = reader, path, text, reply


class ToolAnswered(Event):
    """Any other tool. `text` may have to read a file."""

    def __init__(self, conversation: str, tool: str, text: Callable[[], str], reply: Reply) -> None:
        self.conversation, self.tool, self.text, self.reply = conversation, tool, text, reply
