"""What the plugin passes on."""

from boundrun.hosts.opencode.hooks import delivered, event_in, sample
from boundrun.hosts.payload import Payload

__all__ = ["delivered", "event_in", "is_its", "sample"]


def is_its(payload: Payload) -> bool:
    """Nothing tells its payloads from opencode's."""
    return False
