"""A terminal for the command's output, for tools that print otherwise without one. Its input is not ours to change."""

import os
import shutil
import termios

_OUTPUT_FLAGS = 1
_USUAL_SIZE = (120, 40)


def output_terminal() -> tuple[int, int]:
    """Our end and the command's. The log is to hold the command's own bytes, without the terminal's added CR."""
    ours, theirs = os.openpty()
    modes = termios.tcgetattr(theirs)
    modes[_OUTPUT_FLAGS] &= ~termios.OPOST
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    columns, rows = shutil.get_terminal_size(_USUAL_SIZE)
    termios.tcsetwinsize(theirs, (rows, columns))
    return ours, theirs
