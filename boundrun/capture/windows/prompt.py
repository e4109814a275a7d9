"""Tells when a command has taken over the person's console."""

from boundrun.base.windows.streams import console_mode

_ECHO = 0x4


def is_prompting(terminal: int) -> bool:
    """A password prompt, an editor and a menu all turn the echo off."""
    try:
        with open("CONIN$", "rb", buffering=0) as keyboard:
            mode = console_mode(keyboard.fileno())
    except OSError:
        return False
    return mode is not None and not mode & _ECHO
