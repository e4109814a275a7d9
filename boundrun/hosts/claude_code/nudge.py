"""The nudge, for `UserPromptSubmit`."""

from __future__ import annotations

import time

from boundrun.context.nudge import SENTENCE, is_due
from boundrun.hosts.claude_code import gauge
from boundrun.store.gauges import Held

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.payload import Payload
    from boundrun.settings import Settings


def sentence(payload: Payload, settings: Settings) -> str | None:
    if not settings.nudge:
        return None
    window = gauge.remember_window(payload, settings)
    follower = gauge.followed(payload, settings)
    if not follower or not follower.last_call:  # nothing has been sent yet, or nothing since a compaction
        return None
    with Held(gauge.conversation_of(payload), "nudge", settings.keep_days) as held:
        due = is_due(
            held.data,
            time.time(),
            quality=follower.quality,
            fill=gauge.fill(payload, follower, window),
            compactions=len(follower.compactions),
            compacted_at=follower.compacted_at,
        )
        # One that cannot be counted is not said, since it would come again at every prompt.
        return SENTENCE if held.save() and due else None
