"""Runs a check on new inputs until the time is up, in the tests' scratch home."""

import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from boundrun import cli

ROOT = Path(__file__).parents[1]
sys.path += [str(ROOT), str(ROOT / "fuzz")]

from tests.conftest import scratch  # noqa: E402, F401

_HYPOTHESIS_HOME = tempfile.TemporaryDirectory()
set_hypothesis_home_dir(_HYPOTHESIS_HOME.name)
_EXAMPLES = Counter()


def pytest_terminal_summary(terminalreporter):
    for name, count in _EXAMPLES.items():
        terminalreporter.line(f"{name}: {count:,} examples")


def pytest_addoption(parser):
    parser.addoption("--seconds", type=float, default=20, help="how long each fuzzer runs")
    parser.addoption("--shrink", action="store_true", help="look for the smallest failing input, which takes minutes")


@pytest.fixture
def fuzz(request):
    """`fuzz(check, *strategies)`"""

    def run(check, *strategies):
        phases = [Phase.generate, *[Phase.shrink] * request.config.getoption("--shrink")]
        options = settings(max_examples=100, deadline=None, database=None, suppress_health_check=list(HealthCheck))

        @settings(options, phases=phases)
        @given(st.tuples(*strategies))
        def test(drawn):
            _EXAMPLES[request.node.name] += 1
            check(*drawn)

        end = time.monotonic() + request.config.getoption("--seconds")
        while time.monotonic() < end:
            test()

    return run


@pytest.fixture
def command(monkeypatch, capfdbinary):
    """`command(NAME, *ARGS, input=..., status=...)` runs a subcommand in this process and returns what it printed."""

    def run(name, *args, input=b"", status=None):
        Path("stdin").write_bytes(input)
        with open("stdin", "rb") as file:
            os.dup2(file.fileno(), 0)
        monkeypatch.setattr(sys, "argv", ["boundrun", name, *map(str, args)])
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.setattr(os, "_exit", sys.exit)
            cli.main()
        printed = b"".join(capfdbinary.readouterr())
        assert status in (None, ending.value.code), printed
        return printed

    return run
