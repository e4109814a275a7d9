"""Stays behind for a background process that still holds the pipe, so that it never gets SIGPIPE.

Run as a script, with the pipe as stdin, the log as stdout, and the bytes that the log may still grow as its argument.
"""

import os
import sys


def drain(room: int) -> None:
    os.set_blocking(0, True)
    while data := os.read(0, 1 << 16):
        try:
            room -= os.write(1, data[:room])
        except OSError:
            room = 0


if __name__ == "__main__":
    drain(int(sys.argv[1]))
