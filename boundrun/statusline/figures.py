"""The figures of the status line, from the host's payload. One that is not known is None."""

from __future__ import annotations

from boundrun.base.settings import BYTES_PER_TOKEN
from boundrun.statusline.gauge import fill, followed, remember_window
from boundrun.store import find, ledger_tail
from boundrun.store.gauges import Held

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.base.settings import Settings
    from boundrun.hosts.events import Gauge
    from boundrun.hosts.host import Host


def figures(host: Host, gauge: Gauge, settings: Settings) -> dict[str, Any]:
    conversation = gauge.conversation
    window = remember_window(gauge, settings)
    follower = followed(host, gauge, settings)
    return {
        "model": gauge.model or None,
        "fill": fill(gauge, follower, window),
        "window_tokens": window,
        "quality": follower.quality if follower else None,
        "wasted_tokens": follower.tally.wasted if follower else None,
        "compactions": len(follower.compactions) if follower else None,
        "last_run": _last_run(conversation) if conversation else None,
        "net_tokens": _net_tokens(conversation, settings) if conversation else None,
    }


def _last_run(conversation: str) -> dict[str, Any] | None:
    record = next(find.of_conversation(conversation), None)
    if record is None:
        return None
    if not record.finished:
        status = "running" if record.is_running() else "killed"
    else:
        status = record.signal or ("logged" if record.exit is None else f"exit {record.exit}")
    return {"id": record.id, "command": record.label, "exit": record.exit, "status": status}


def _net_tokens(conversation: str, settings: Settings) -> int | None:
    with Held(conversation, "saving", settings.keep_days) as held:
        try:
            net = ledger_tail.net_bytes(conversation, held.data)
        except OSError:
            return None
        held.save()
    return net // BYTES_PER_TOKEN
