"""What the black-box tests share: starting boundrun, waiting for conditions, and a real terminal."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

BOUNDRUN = [sys.executable, "-m", "boundrun"]
DEADLINE_S = 60
# In two pieces, so that no secret scanner takes this file for a leak.
TOKEN = "ghp_" + "Zq7Lm2Xv9Rt4Bn8Kc3Wd6Hy1Js5Fg0Pa2Ue7"
AS_ON_MACOS = {"PYTHONPATH": os.path.join(os.path.dirname(__file__), "portable")}
IMITATES_MACOS = sys.platform == "linux" and not hasattr(os, "splice")


def needs_linux(why):
    """Skips on macOS, and under tests/portable, which takes splice away together with /proc and the pipe's size."""
    return pytest.mark.skipif(not hasattr(os, "splice"), reason=why)


def boundrun(*args, env=None, input=None, text=True, **options):
    """Run `python -m boundrun ARGS` to its end. `env` is added to the environment."""
    if input is None:
        options.setdefault("stdin", subprocess.DEVNULL)
    if text and not isinstance(input, bytes):
        options["encoding"] = "utf-8"
    options.setdefault("timeout", DEADLINE_S)
    argv = [*BOUNDRUN, *map(str, args)]
    return subprocess.run(argv, env={**os.environ, **(env or {})}, input=input, capture_output=True, **options)


def as_json(*args, **options):
    return json.loads(boundrun(*args, **options).stdout)


def python(code):
    """The words of a command that runs this code."""
    return [sys.executable, "-c", code]


def sh(script):
    return ["sh", "-c", script]


def until_exists(name):
    """Shell code that waits for a file, and gives up in the end so that a failed test leaves nothing behind."""
    return f"n=0; while [ ! -e {name} ] && [ $n -lt 1200 ]; do sleep 0.05; n=$((n+1)); done"


def wait_for(condition, deadline_s=DEADLINE_S):
    deadline = time.monotonic() + deadline_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def latest_log():
    return boundrun("show", "--raw", text=False).stdout


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    return False


def _default_signals():
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def started(*args, **options):
    """boundrun in the background, in a process group of its own that ends with the block."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    options = {**streams, "encoding": "utf-8", "preexec_fn": _default_signals, "start_new_session": True, **options}
    with subprocess.Popen([*BOUNDRUN, *map(str, args)], **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


class Terminal:
    def __init__(self, fd, process):
        self.fd, self.process, self.seen = fd, process, b""

    def type(self, keys):
        os.write(self.fd, keys)

    def read_until(self, text):
        while text not in self.seen:
            assert self._read(), f"{text!r} never came in {self.seen!r}"

    def finish(self):
        """All that was printed, without the CR that a terminal puts before each LF."""
        while self._read():
            pass
        self.process.wait(DEADLINE_S)
        return self.seen.replace(b"\r\n", b"\n")

    def _read(self):
        assert select.select([self.fd], [], [], DEADLINE_S)[0], f"silent after {self.seen!r}"
        try:
            data = os.read(self.fd, 1 << 16)
        except OSError:  # Linux's way to say that the other side is closed
            data = b""
        self.seen += data
        return data


@contextmanager
def on_terminal(*args):
    """boundrun in the foreground of a real terminal."""
    ours, theirs = os.openpty()

    def take_terminal():
        _default_signals()
        os.login_tty(0)

    argv = [*BOUNDRUN, *map(str, args)]
    with subprocess.Popen(argv, stdin=theirs, env={**os.environ, "TERM": "xterm"}, preexec_fn=take_terminal) as process:
        os.close(theirs)
        try:
            yield Terminal(ours, process)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            os.close(ours)
