"""The handlers that are at hand. A built-in one is loaded only when a cue of its tool is in the output."""

from __future__ import annotations

import os
import sys

from boundrun.errors import UsageError, nearest, reason
from boundrun.handlers import CUES
from boundrun.summary.rules import KINDS, Handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.settings import Settings

NO_HANDLER = "none"


def built_in(name: str) -> Handler:
    __import__(f"boundrun.handlers.{name}")
    handler: Handler = sys.modules[f"boundrun.handlers.{name}"].HANDLER
    return handler


def canonical(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def check_handler_name(name: str | None, settings: Settings) -> None:
    if name is None or canonical(name) in (NO_HANDLER, *CUES):
        return
    raise UsageError(f"unknown handler {name!r}{nearest(name, list(CUES))}")


class Catalogue:
    def __init__(self, settings: Settings, argv: list[str], asked_for: str | None = None) -> None:
        self._asked_for = asked_for and canonical(asked_for)
        self._command = " ".join([os.path.basename(argv[0]), *argv[1:]])[:1000] if argv else ""
        self.problems: list[str] = []

    def candidates(self, sample: str) -> list[Handler]:
        if self._asked_for == NO_HANDLER:
            return []
        found = []
        sample = f"\n$ {self._command} \n{sample}\n"
        for name, cues in CUES.items():
            if name == self._asked_for or any(cue in sample for cue in cues):
                try:
                    found.append(built_in(name))
                except Exception as error:  # one broken handler must not cost the others
                    self.problems.append(f"handler {name} was left out: {reason(error)}")
        return sorted(found, key=lambda handler: (not self.is_asked_for(handler), KINDS.index(handler.kind)))

    def is_asked_for(self, handler: Handler) -> bool:
        return canonical(handler.name) == self._asked_for or bool(handler.test(handler.command)(self._command))
