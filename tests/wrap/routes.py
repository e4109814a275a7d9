"""Each host's route, taken as the host takes it but without the host."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from boundrun.cli.init import main as init
from boundrun.hosts import host_called
from support import DEADLINE_S

ERROR = "AssertionError: expected the total 10.05 but got 10.04"
ROUTES = [(host, shell) for host in ("claude-code", "codex", "gemini", "opencode") for shell in ("bash", "zsh")]
ROUTES.remove(("gemini", "zsh"))  # it always takes bash
each_route = pytest.mark.parametrize("route", ROUTES, indirect=True, ids="-".join)
each_shell = pytest.mark.parametrize("route", [("codex", "bash"), ("codex", "zsh")], indirect=True, ids="-".join)


def program(name, body):
    Path(name).write_text(f"#!/bin/sh\n{body}\n")
    Path(name).chmod(0o755)


class Route:
    def __init__(self, host, shell):
        self.host, self.shell = host_called(host), shutil.which(shell) or pytest.skip(f"needs {shell}")
        self.set_up()

    def set_up(self):
        init([self.host.name])
        self.folder = self.host.folder("boundrun", "user")

    def start(self, command, is_on=True, env=None, flags="-c", **streams):
        script, environment = self.host.module("shell").sample(command)
        argv, environment = [self.shell, flags, script], {**os.environ, **environment, "SHELL": self.shell}
        if self.host.name == "claude-code":
            argv = [f"{self.folder}/shell-prefix", script] if is_on else argv
            streams["stderr"] = subprocess.STDOUT
        elif is_on:
            environment |= {"BASH_ENV": f"{self.folder}/shell/.zshenv", "ZDOTDIR": f"{self.folder}/shell"}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.Popen(argv, env=environment | (env or {}), text=True, **streams)

    def run(self, command, **options):
        """The status, the output, the note, and stderr."""
        with self.start(command, **options) as process:
            printed, errors = process.communicate(timeout=DEADLINE_S)
        output, opening, rest = printed.partition("[boundrun] `")
        return process.returncode, output, opening + rest, errors or ""
