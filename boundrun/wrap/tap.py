"""Stands between a producer and its filters: passes every byte on, and stores it as a run of the producer."""

from __future__ import annotations

import os
import sys
import time

from boundrun.base.settings import Settings
from boundrun.capture import Channel, relay
from boundrun.runner.ending import open_run
from boundrun.store.record import Record
from boundrun.wrap.channel import received, send


def main() -> None:
    """The boundrun that runs the call ends the run, once the shell has told it the status."""
    channel, number = Channel(sys.argv[1]), int(sys.argv[2])
    _, host, conversation, commands = next(received(channel))
    began = time.monotonic()
    run = open_run(Record(argv=commands[number], host=host, conversation=conversation, piped=True), Settings())
    send(channel, "opened", number, vars(run.record), run.notes)
    is_whole = relay(0, 1, run.sink)
    run.sink.finish()
    send(channel, "closed", number, run.sink.state(), is_whole, time.monotonic() - began)
    os._exit(0)
