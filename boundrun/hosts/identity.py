"""Which agent is asking, and how much of a command's output its host would let through."""

from __future__ import annotations

import os

from boundrun.hosts import HOSTS, host_called

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from boundrun.hosts.host import Cut

# The lowest and the highest of the hosts' usual cuts, for when the host is not known: no saving may be overstated.
_LOWEST_CUT, _LOWEST_CUT_IF_FAILED, HIGHEST_CUT = 30_000, 10_000, 51_200


def current() -> tuple[str | None, str | None]:
    """The host and the conversation, as far as the environment tells."""
    inner_first = sorted(HOSTS, key=lambda name: -HOSTS[name].depth)
    variable = next((HOSTS[name].conversation for name in inner_first if os.environ.get(HOSTS[name].conversation)), "")
    marked = (name for name in inner_first if HOSTS[name].conversation == variable and os.environ.get(HOSTS[name].mark))
    return next(marked, None), os.environ.get(variable)


def variables() -> list[str]:
    """The names of those by which `current` knows."""
    host, conversation = current()
    if conversation:
        return [name for name, value in os.environ.items() if value == conversation]
    return [HOSTS[host].mark] if host else []


def _cut(host: str | None) -> Cut | None:
    return host_called(host).cut if host and host in HOSTS else None


def cut_of(host: str | None, failed: bool) -> int | None:
    """The size past which the host cuts a command's output."""
    cut = _cut(host)
    return None if cut is None else cut.if_failed if failed else cut.size


def would_cut(host: str | None, failed: bool, size: int, chunks: Callable[[], Iterable[bytes]]) -> bool:
    if (cut := _cut(host)) is None:
        return False
    return size > (cut.if_failed if failed else cut.size) or bool(
        cut.lines and sum(chunk.count(b"\n") for chunk in chunks()) > cut.lines
    )


def delivered(host: str | None, failed: bool, size: int, lines: int) -> int:
    """The bytes of an output that would have reached the model without boundrun."""
    if (cut := _cut(host)) is None:
        return min(size, _LOWEST_CUT_IF_FAILED if failed else _LOWEST_CUT)
    if cut.preview and not failed and size > cut.size:
        return cut.preview
    if lines > cut.lines > 0:
        size = size * cut.lines // lines
    return min(size, cut.if_failed if failed else cut.size)
