"""Every test gets a home, a store and a working folder of its own, and a clean environment."""

import os
import sys
from types import SimpleNamespace

import pytest

from support import boundrun

# A list of what stays, since a list of what goes would miss the next agent client's variables.
_KEPT = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "PYTEST_", "COVERAGE_")


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    """The folders `home`, `state` (BOUNDRUN_HOME, not yet made), `tmp` (TMPDIR) and `work` (the current one)."""
    base = tmp_path_factory.mktemp("s")
    places = SimpleNamespace(**{name: base / name for name in ("home", "state", "tmp", "work")})
    for folder in (places.home, places.tmp, places.work):
        folder.mkdir()
    for name in list(os.environ):
        if not name.startswith(_KEPT):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(places.home))
    monkeypatch.setenv("BOUNDRUN_HOME", str(places.state))
    monkeypatch.setenv("TMPDIR", str(places.tmp))
    if sys.platform == "darwin":  # or the stores searched would include that of the developer's own sandbox
        monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(places.tmp))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(places.work)
    return places


@pytest.fixture
def cli():
    """`cli(*ARGS, env=..., input=..., text=...)` runs `python -m boundrun ARGS` and returns the finished process."""
    return boundrun
