"""How a call's taps and its shell report to the boundrun above them, a line at a time.

The shell writes a pipeline's number and its producer's status. The others write a value in hexadecimal.
"""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from boundrun.capture import Channel


def send(channel: Channel, *value: Any) -> None:
    channel.append(marshal.dumps(value).hex().encode() + b"\n")


def received(channel: Channel) -> Iterator[tuple[Any, ...]]:
    """Each starts with its kind."""
    for line in channel.content().decode().split("\n")[:-1]:
        yield ("status", *map(int, line.split())) if " " in line else marshal.loads(bytes.fromhex(line))
