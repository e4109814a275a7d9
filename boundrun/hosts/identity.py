"""Which agent is asking, and how much of a command's output its host would let through."""

from __future__ import annotations

import os

from boundrun.base.text import MOST_VIEW_BYTES
from boundrun.hosts import HOSTS, host_called
from boundrun.hosts.host import Cut

# The lowest and the highest of the hosts' usual cuts, for when the host is not known: no saving may be overstated.
LOWEST_CUT, HIGHEST_CUT = Cut(30_000, if_failed=10_000), Cut(51_200)
_LEAST_VIEW_BYTES = 1600  # below this, the way on would leave no room for a line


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


def cut_in_force(name: str | None, folder: str) -> Cut | None:
    """For a command in this folder. It reads the host's settings, so a short run does not ask."""
    if not name or name not in HOSTS:
        return None
    host = host_called(name)
    if not host.has("config"):
        return host.cut
    from boundrun.hosts.client import client_of

    cut: Cut = host.module("config").cut_in(client_of(host, folder))
    return cut


def view_bytes(folder: str) -> int:
    """The most that `show` and `read` print at once."""
    cut = cut_in_force(current()[0], folder)
    return max(min(MOST_VIEW_BYTES, cut.room(failed=False)), _LEAST_VIEW_BYTES) if cut else MOST_VIEW_BYTES
