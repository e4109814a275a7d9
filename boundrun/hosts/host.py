"""What every host's package declares, and the modules that it may have."""

from __future__ import annotations

import os
import sys

from boundrun.base.folders import folder_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_CONTINUING, _LONGEST_CHARACTER = bytes(range(0x80, 0xC0)), 4  # in UTF-8
_FRAME_BYTES = 1000  # for what a host puts around a result, and for the escapes where it is JSON


class Cut:
    """How much of a command's output reaches the model. `preview` is all that it gets of a longer one, with a copy.

    `keeps_copy`: what is cut is put into a file, which the model is told of. Otherwise only a passed run has a preview.
    `in_characters`: `size` does not count bytes.
    `picture`: an output that starts so is shown as one, whatever its size.
    """

    def __init__(
        self,
        size: int,
        if_failed: int = 0,
        lines: int = 0,
        preview: int = 0,
        keeps_copy: bool = False,
        in_characters: bool = False,
        picture: bytes = b"",
    ) -> None:
        self.size, self.if_failed, self.lines, self.preview = size, if_failed or size, lines, preview
        self.keeps_copy, self.in_characters, self.picture = keeps_copy, in_characters, picture

    def but(self, size: int, lines: int = 0) -> Cut:
        """With the user's limits."""
        return Cut(size, 0, lines or self.lines, min(size, self.preview), self.keeps_copy, self.in_characters)

    def takes_from(self, failed: bool, size: int, chunks: Callable[[], Iterable[bytes]]) -> bool:
        """Whether an output of `size` bytes would lose anything. A limit of its own for failures counts characters."""
        if self.picture and not failed and next(iter(chunks()), b"").lstrip().startswith(self.picture):
            return False
        if size > self.size and not self.in_characters:
            return True
        most = self.if_failed if failed else self.size
        if size > most and (size > _LONGEST_CHARACTER * most or size - _continuing_bytes(chunks()) > most):
            return True
        return bool(self.lines) and sum(chunk.count(b"\n") for chunk in chunks()) > self.lines

    def leaves_copy(self, failed: bool) -> bool:
        return self.keeps_copy or bool(self.preview and not failed)

    def delivered(self, failed: bool, size: int, lines: int) -> int:
        """The bytes of an output that reach the model."""
        if self.preview and self.leaves_copy(failed) and size > self.size:
            return self.preview
        if lines > self.lines > 0:
            size = size * self.lines // lines
        return min(size, self.if_failed if failed else self.size)

    def room(self, failed: bool) -> int:
        """The most that can be printed and still arrive whole, in the host's frame."""
        most = self.if_failed if failed else self.size
        return most - min(_FRAME_BYTES, most // 5)


def _continuing_bytes(chunks: Iterable[bytes]) -> int:
    return sum(len(chunk) - len(chunk.translate(None, _CONTINUING)) for chunk in chunks)


class Host:
    """`home` is a variable, its default, and the host's folder below that. `call_variable` marks one shell call.

    `cut` is the one that holds unless the user has changed it. `least_version` is the oldest client in which the route
    works.

    | Module | Has |
    |---|---|
    | setup | `setup(project, is_project)`, which gives the parts that `init` puts in place |
    | config | `cut_in(client)`, where the user can change the cut |
    | hooks | `event_in(payload)`, `is_its(payload)`; where a hook replaces a shell result, `sample` and `delivered` |
    | permissions | `permissions_in(...)`, the user's rules, for the event before a shell call |
    | shell | what script.py lists, and `sample(command)`, a call for `doctor` |
    | locate | `transcript_of(conversation)`, `conversations_in(project)`, `COMPACTION`; with that, what `read` asks |
    | work | `read(path, conversation, folder, work)`, for the brief |
    | transcript | for the audit: `read`, `first_fields`, `usual_folders`, `PROVIDER`, `HAS_HOUR_CACHE` |
    | fixed_cost | `add_to(inventory, project, folder)` |
    | status | `gauge_in(payload)`, for the status line, which follows the transcript through `rows`, `replies` |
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
        least_version: str = "",
    ) -> None:
        self.name, self.title, self._home = name, title, home
        self.programs, self.cut, self.call_variable = programs, cut, call_variable
        self.gives_a_file = gives_a_file  # as a command's stdout
        self.home_variable, self.least_version = home[0], least_version
        self._package = name.replace("-", "_")

    def folder(self, *names: str) -> str:
        return os.path.join(folder_from(*self._home[:2]), *self._home[2:], *names)

    def has(self, module: str) -> bool:
        return os.path.exists(os.path.join(os.path.dirname(__file__), self._package, f"{module}.py"))

    def module(self, name: str) -> Any:
        __import__(path := f"boundrun.hosts.{self._package}.{name}")
        return sys.modules[path]
