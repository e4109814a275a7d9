"""The handlers that are at hand. A built-in one is loaded only when a cue of its tool is in the output."""

from __future__ import annotations

import os
import sys

from boundrun.base.errors import UsageError, nearest, reason
from boundrun.base.shell import Command, commands_of
from boundrun.handlers import CUES
from boundrun.handlers._generic import GENERIC
from boundrun.summary.rules import KINDS, Handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from boundrun.base.settings import Settings
    from boundrun.rules.user_handlers import UserHandler
    from boundrun.summary.rules import Share

NO_HANDLER = "none"
_MOST_COMMANDS = 50
_START_NO_TOOL = ("", "cd", "export", "set", "echo", "printf", "pwd", "true", "exit", "for", "done", "fi")
_PASS_LINES_ON = ("cat", "head", "tail")
_LARGE_SAMPLE = 30_000
_DIGITS = b"0123456789"


def built_in(name: str) -> Handler:
    __import__(f"boundrun.handlers.{name}")
    handler: Handler = sys.modules[f"boundrun.handlers.{name}"].HANDLER
    return handler


def canonical(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def handler_folders(settings: Settings) -> list[str]:
    """The project's, then the user's."""
    project = os.path.join(os.path.dirname(settings.project_file), ".boundrun", "handlers")
    return [project, os.path.join(os.path.dirname(settings.user_file), "handlers")]


def handler_files(settings: Settings) -> dict[str, str]:
    """By name. The project's hides the user's of the same name, and either hides the built-in one."""
    found: dict[str, str] = {}
    for folder in filter(os.path.isdir, handler_folders(settings)):
        for entry in sorted(os.listdir(folder)):
            path = os.path.join(folder, entry)
            if entry.lower().endswith(".toml") and not entry.startswith(".") and os.path.isfile(path):
                found.setdefault(canonical(entry[:-5]), path)
    return found


def check_handler_name(name: str | None, settings: Settings) -> None:
    if name is not None and canonical(name) not in (known := [NO_HANDLER, *CUES, *handler_files(settings)]):
        raise UsageError(f"unknown handler {name!r}{nearest(name, known)}")


class _CueSearch:
    """Hundreds of searches over a large text would cost more than its analysis, so they go over a digest of it.

    Digits are dropped from both sides, and equal lines kept once. That can raise a false alarm but never misses.
    """

    def __init__(self, text: str) -> None:
        lines = text.encode(errors="replace").translate(None, _DIGITS).split(b"\n")
        self._lines = b"\n%s\n" % b"\n".join(dict.fromkeys(lines))
        self._words = b" ".join(set(self._lines.split()))

    def has(self, cue: str) -> bool:
        wanted = cue.encode().translate(None, _DIGITS)
        return max(wanted.split(), key=len, default=b"") in self._words and wanted in self._lines


def _text_of(command: Command) -> str:
    return " ".join([command.program, *command.words[1:]])[:1000]


class Catalogue:
    generic = GENERIC

    def __init__(self, settings: Settings, argv: list[str], asked_for: str | None = None) -> None:
        self._asked_for = asked_for and canonical(asked_for)
        commands = commands_of(argv)[:_MOST_COMMANDS]
        self._commands = [_text_of(command) for command in commands if not command.is_piped]
        self._sources = [_text_of(one) for one in commands if not one.is_fed and one.program not in _START_NO_TOOL]
        self._filters = [_text_of(one) for one in commands if one.is_fed and one.program not in _PASS_LINES_ON]
        self.problems: list[str] = []
        self.own: list[UserHandler] = []
        for name, path in handler_files(settings).items() if self._asked_for != NO_HANDLER else ():
            from boundrun.rules import user_handlers

            try:
                self.own.append(user_handlers.load(name, path))
            except UsageError as error:
                self.problems.append(f"handler {name} was left out: {error}")

    def candidates(self, sample: str) -> list[Handler]:
        if self._asked_for == NO_HANDLER:
            return []
        found: list[Handler] = [*self.own]
        replaced = self._replaced()
        commands = dict.fromkeys(self._commands + self._sources + self._filters)
        sample = "".join(f"\n$ {command} " for command in commands) + f"\n{sample}\n"
        has_cue = sample.__contains__ if len(sample) < _LARGE_SAMPLE else _CueSearch(sample).has
        for name, cues in CUES.items():
            if name not in replaced and (name == self._asked_for or any(map(has_cue, cues))):
                try:
                    found.append(built_in(name))
                except Exception as error:  # one broken handler must not cost the others
                    self.problems.append(f"handler {name} was left out: {reason(error)}")
        return sorted(found, key=self._precedence)

    def is_asked_for(self, handler: Handler) -> bool:
        return handler.name == self._asked_for or any(map(handler.test(handler.command), self._commands))

    def share_of(self, handlers: Sequence[Handler]) -> Share:
        def is_theirs(command: str) -> bool:
            return any(handler.test(handler.command)(command) for handler in handlers)

        if all(map(is_theirs, self._sources)) or any(handler.name == self._asked_for for handler in handlers):
            return "all"
        return "some" if any(map(is_theirs, self._sources + self._filters)) else "none"

    def drop_runaways(self) -> bool:
        """Whether a user's handler was stopped half-way, so that the analysis has to be done without it."""
        stopped = [handler for handler in self.own if handler.runaway]
        self.problems += [f"handler {handler.name} was left out: {handler.runaway}" for handler in stopped]
        self.own = [handler for handler in self.own if not handler.runaway]
        return bool(stopped)

    def _replaced(self) -> set[str]:
        return {handler.name for handler in self.own}

    def _precedence(self, handler: Handler) -> tuple[bool, bool, int]:
        return handler not in self.own, not self.is_asked_for(handler), KINDS.index(handler.kind)
