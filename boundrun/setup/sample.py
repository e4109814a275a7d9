"""A failing test run for `doctor` to send through a route. It has a store of its own, so it leaves no run behind."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from shlex import quote

from boundrun.base import files
from boundrun.hosts import HOSTS

STATUS = 3
ERROR = "AssertionError: the doctor's sample fails on purpose"
_PASSES = [f"tests/test_sample.py::test_case_{number} PASSED\n" for number in range(1000)]
OUTPUT = "".join(
    [
        "============================= test session starts ==============================\n",
        "collected 1001 items\n\n",
        *_PASSES,
        "=================================== FAILURES ===================================\n",
        "_________________________________ test_sample __________________________________\n",
        f"E       {ERROR}\n\ntests/test_sample.py:7: AssertionError\n",
        "======================== 1 failed, 1000 passed in 1.00s ========================\n",
    ]
)
_TIMEOUT_S = 60
# What would make the sample pass untouched, or take it for part of the agent's call that runs `doctor`.
_LEFT_OUT = ("BOUNDRUN", "AI_AGENT", *(signs.mark.partition("_")[0] for signs in HOSTS.values() if signs.mark))


class Sample:
    command = "sh ./sample-tests"

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(_LEFT_OUT)}
        self.environment |= {"BOUNDRUN_HOME": os.path.join(folder, "state"), "XDG_CONFIG_HOME": folder}
        self._write("output", OUTPUT)
        self._write("sample-tests", f"#!/bin/sh\ncat {quote(os.path.join(folder, 'output'))}\nexit {STATUS}\n")

    def run(self, argv: Sequence[str], environment: Mapping[str, str], status: int, into_file: bool = False) -> str:
        with open(os.path.join(self.folder, "call.output"), "a+b") as file:
            finished = self._start(argv, environment, b"", file.fileno() if into_file else subprocess.PIPE)
            file.seek(0)
            printed = file.read() if into_file else finished.stdout
        if finished.returncode != status:
            raise ValueError(f"it exited with {finished.returncode}, not with its own status {status}")
        return printed.decode(errors="replace")

    def ask(self, hook: str, payload: object) -> str:
        return self._start([hook], {}, json.dumps(payload).encode(), subprocess.PIPE).stdout.decode(errors="replace")

    def reopen(self, argv: Sequence[str]) -> str:
        return self._start(argv, {}, b"", subprocess.PIPE).stdout.decode(errors="replace")

    def _start(
        self, argv: Sequence[str], environment: Mapping[str, str], stdin: bytes, stdout: int
    ) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            argv,
            input=stdin,
            stdout=stdout,
            stderr=subprocess.STDOUT,
            cwd=self.folder,
            env={**self.environment, **environment},
            timeout=_TIMEOUT_S,
        )

    def _write(self, name: str, text: str) -> None:
        files.replace(os.path.join(self.folder, name), text.encode(), 0o700)
