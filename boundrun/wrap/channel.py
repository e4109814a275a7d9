"""A nameless file on which a call's taps and its shell report to the boundrun above them, a line at a time.

The shell writes a pipeline's number and its producer's status. The others write a value in hexadecimal.
"""

from __future__ import annotations

import fcntl
import marshal
import os

from boundrun.base.files import read_chunks, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_LEAST_DESCRIPTOR = 100  # above those that scripts use, and below the usual limit of 256


def open_channel() -> int:
    """It is inherited. In memory where that is possible, since a sandbox may let nothing be written."""
    if hasattr(os, "memfd_create"):
        made = os.memfd_create("boundrun")
    else:
        import tempfile

        made, path = tempfile.mkstemp()
        os.unlink(path)
    fcntl.fcntl(made, fcntl.F_SETFL, os.O_APPEND)
    channel = fcntl.fcntl(made, fcntl.F_DUPFD, _LEAST_DESCRIPTOR)
    os.close(made)
    return channel


def send(channel: int, *value: Any) -> None:
    write_all(channel, marshal.dumps(value).hex().encode() + b"\n")


def received(channel: int) -> Iterator[tuple[Any, ...]]:
    """Each starts with its kind."""
    for line in b"".join(read_chunks(channel, os.fstat(channel).st_size)).decode().split("\n")[:-1]:
        yield ("status", *map(int, line.split())) if " " in line else marshal.loads(bytes.fromhex(line))
