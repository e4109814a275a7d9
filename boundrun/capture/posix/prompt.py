"""Tells when a command has taken over the person's terminal."""

import termios

_LOCAL_FLAGS = 3


def is_prompting(terminal: int) -> bool:
    """A password prompt, an editor and a menu on /dev/tty all turn the echo off."""
    try:
        return not termios.tcgetattr(terminal)[_LOCAL_FLAGS] & termios.ECHO
    except termios.error:  # hung up
        return False
