"""What every host's package declares, and the modules that it may have."""

from __future__ import annotations

import os
import sys

from boundrun.base.folders import folder_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Cut:
    """How much of a command's output reaches the model. `preview` is all that it gets of a longer one that passed."""

    def __init__(self, size: int, if_failed: int = 0, lines: int = 0, preview: int = 0) -> None:
        self.size, self.if_failed, self.lines, self.preview = size, if_failed or size, lines, preview


class Host:
    """`home` is a variable, its default, and the host's folder below that. `call_variable` marks one shell call.

    | Module | Has |
    |---|---|
    | setup | `setup(project, is_project)`, which gives the parts that `init` puts in place |
    | hooks | `event_in(payload)`, `is_its(payload)`; where a hook replaces a shell result, `sample` and `delivered` |
    | shell | what script.py lists, and `sample(command)`, a call for `doctor` |
    | locate | `transcript_of(conversation)`, `conversations_in(project)`, `COMPACTION`; with that, what `read` asks |
    | work | `read(path, conversation, folder, work)`, for the brief |
    | transcript | `read(sources, lines, request)`, `first_fields(row)`, `usual_folders()`, `PROVIDER`, for the audit |
    | fixed_cost | `add_to(inventory, project, folder)` |
    | status | `gauge_in(payload)`, for the status line, which follows the transcript through `rows` |
    """

    def __init__(
        self,
        name: str,
        title: str,
        home: tuple[str, ...],
        programs: tuple[str, ...] = (),
        cut: Cut | None = None,
        call_variable: str = "",
        gives_a_file: bool = False,
    ) -> None:
        self.name, self.title, self._home = name, title, home
        self.programs, self.cut, self.call_variable = programs, cut, call_variable
        self.gives_a_file = gives_a_file  # as a command's stdout
        self.home_variable = home[0]
        self._package = name.replace("-", "_")

    def folder(self, *names: str) -> str:
        return os.path.join(folder_from(*self._home[:2]), *self._home[2:], *names)

    def has(self, module: str) -> bool:
        return os.path.exists(os.path.join(os.path.dirname(__file__), self._package, f"{module}.py"))

    def module(self, name: str) -> Any:
        __import__(path := f"boundrun.hosts.{self._package}.{name}")
        return sys.modules[path]
