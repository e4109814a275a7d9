"""Waits for descriptors."""

import select
import sys


def readable(fds: list[int], seconds: float) -> list[int]:
    if sys.platform == "darwin":  # its poll(2) does not work on terminals
        return select.select(fds, [], [], max(seconds, 0))[0]
    poll = select.poll()
    for fd in fds:
        poll.register(fd, select.POLLIN)
    return [fd for fd, _ in poll.poll(max(seconds, 0) * 1000)]
