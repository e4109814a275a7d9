"""What a hook is given."""

from __future__ import annotations

import os

from boundrun.base.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FormatChanged(ValueError):
    """The host sent something other than what it used to."""

    def __init__(self, what: str) -> None:
        super().__init__(f"the host's format has changed: {what}")


class Payload:
    def __init__(self, data: object) -> None:
        self._data = data

    def get(self, path: str) -> Any:
        """The value at a path such as `tool_input.command`, or None."""
        value = self._data
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, path: str) -> str:
        """A text that the host has always sent."""
        if isinstance(value := self.get(path), str):
            return value
        raise FormatChanged(f"{self.get('hook_event_name')} came without {path}")

    def settings(self) -> Settings:
        """Those of the folder that the agent works in."""
        folder = self.get("cwd")
        is_usable = isinstance(folder, str) and os.path.isabs(folder) and os.path.isdir(folder)
        return Settings(folder=os.path.realpath(folder) if is_usable else None)

    def add_context(self, text: str) -> dict[str, object]:
        return self.reply(additionalContext=text)

    def deny(self, why: str) -> dict[str, object]:
        return self.reply(permissionDecision="deny", permissionDecisionReason=why)

    def reply(self, **fields: object) -> dict[str, object]:
        return {"hookSpecificOutput": {"hookEventName": self.get("hook_event_name"), **fields}}
