"""Ctrl-C and Ctrl-Break. The console gives them to the command itself, so we only note them, and outlive them."""

from __future__ import annotations

import os
import signal
import sys
from typing import Any

assert sys.platform == "win32"


class Signals:
    def __init__(self, own_process: bool = False) -> None:
        self.received = 0
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Signals:
        try:
            for number in (signal.SIGINT, signal.SIGBREAK):
                if signal.getsignal(number) != signal.SIG_IGN:
                    self._handlers[number] = signal.signal(number, self._note)
        except ValueError:  # not the main thread, whose signals are not ours to take
            pass
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)

    def command_started(self) -> None:
        """Nothing has to be passed on to it."""

    def _note(self, number: int, _: object) -> None:
        self.received = number


def die_of(number: int) -> None:
    """No process dies of a signal here, so the status is the one that a shell would give."""
    os._exit(128 + number)
