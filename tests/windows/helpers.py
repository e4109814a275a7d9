"""What the tests on Windows share."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from support import BOUNDRUN

# It gives up in the end, so that a failed test leaves nothing behind.
WAITS = """import os, time
for _ in range(2400):
    if os.path.exists("go"):
        break
    time.sleep(0.05)
open("waited", "w").close()"""


def script(name, code):
    """The words of a command that runs this code from a file."""
    Path(name).write_text(code + "\n", encoding="utf-8")
    return [sys.executable, name]


@contextmanager
def started(*args):
    """boundrun in the background, until the block ends."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*BOUNDRUN, *map(str, args)], encoding="utf-8", **streams) as process:
        try:
            yield process
        finally:
            process.kill()
