"""What to do with a shell call that a launcher has handed over."""

from __future__ import annotations

import os

from boundrun.base import system
from boundrun.base.programs import is_lasting
from boundrun.base.shell import as_argv
from boundrun.hosts import HOSTS, host_called
from boundrun.store import background
from boundrun.store.record import Record
from boundrun.wrap.automatic import settings_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.capture import Channel
    from boundrun.hosts.host import Host
    from boundrun.wrap.pipes import Shape


class Call:
    """`argv` is what runs. With a `shape`, its pipelines report on `channel`. `is_whole`: a summary may replace it."""

    def __init__(self, record: Record, settings: Settings, argv: list[str], is_whole: bool) -> None:
        self.record, self.settings, self.argv, self.is_whole = record, settings, argv, is_whole
        self.shape: Shape | None = None
        self.channel: Channel | None = None

    def feeds_a_program(self) -> bool:
        """Asked only when something would change, since it may have to read a transcript."""
        shell = host_called(self.record.host or "").module("shell")
        return hasattr(shell, "feeds_a_program") and bool(shell.feeds_a_program())


def call_in(name: str, argv: list[str]) -> Call | None:
    """None if it is to run as if we were not there."""
    host, conversation = host_called(name), os.environ.get(HOSTS[name].conversation)
    shell = host.module("shell")
    if host.call_variable and argv[1:2] not in (["-c"], ["-lc"]):
        return _of_old_shim(host, conversation, argv)
    at = 2 if shell.STARTUP else len(argv) - 1
    if (script := shell.script_in(argv[at])) is None or background.is_marked(conversation or "", script.command):
        return None
    record = Record(argv=as_argv(script.command), host=name, conversation=conversation)
    if (settings := settings_for(record.argv)) is None or not _goes_to_the_model(host):
        return None
    call = Call(record, settings, argv, shell.WRAPS_WHOLE and not system.is_terminal(1))
    if shell.STARTUP or "|" in script.command:
        from boundrun.capture import Channel
        from boundrun.wrap.channel import send
        from boundrun.wrap.pipes import Shape

        shape = Shape(script.command)
        if shell.STARTUP and (not shape.bare or shape.has_background or any(map(is_lasting, shape.bare))):
            call.is_whole = False
        if shape.watched and settings.watch_pipes:
            call.shape, call.channel = shape, Channel()
            send(call.channel, "call", name, conversation, [watched.argv for watched in shape.watched])
            call.argv = [*argv[:at], script.with_command(shape.tapped(call.channel)), *argv[at + 1 :]]
    return call if call.is_whole or call.shape else None


def _goes_to_the_model(host: Host) -> bool:
    if host.call_variable:
        from boundrun.capture import is_diverted

        return not is_diverted([host.call_variable])
    return bool(host.module("shell").STARTUP) or os.path.sameopenfile(1, 2)


def _of_old_shim(host: Host, conversation: str | None, argv: list[str]) -> Call | None:
    """Earlier releases put scripts on PATH that stand in for a program, whoever calls it."""
    from boundrun.capture import writes_to_the_caller_of

    if is_lasting(argv) or not writes_to_the_caller_of(host.call_variable):
        return None
    settings = settings_for(argv)
    return (
        Call(Record(argv=argv, host=host.name, conversation=conversation), settings, argv, True) if settings else None
    )
