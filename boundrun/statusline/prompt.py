"""The nudge, when the user has sent a prompt."""

from __future__ import annotations

import time

from boundrun.statusline.gauge import fill, followed, remember_window
from boundrun.statusline.nudge import SENTENCE, is_due
from boundrun.store.gauges import Held

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.hosts.events import Gauge
    from boundrun.hosts.host import Host


def sentence(host: Host, gauge: Gauge, settings: Settings) -> str | None:
    if not settings.nudge:
        return None
    window = remember_window(gauge, settings)
    follower = followed(host, gauge, settings)
    if not follower or not follower.last_call:  # nothing has been sent yet, or nothing since a compaction
        return None
    with Held(gauge.conversation or gauge.transcript, "nudge", settings.keep_days) as held:
        due = is_due(
            held.data,
            time.time(),
            quality=follower.quality,
            fill=fill(gauge, follower, window),
            compactions=len(follower.compactions),
            compacted_at=follower.compacted_at,
        )
        # One that cannot be counted is not said, since it would come again at every prompt.
        return SENTENCE if held.save() and due else None
