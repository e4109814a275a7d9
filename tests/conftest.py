"""Every test gets a home, a store and a working folder of its own, and a clean environment."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import boundrun

# A list of what stays, since a list of what goes would miss the next agent client's variables.
_KEPT = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "PYTEST_", "COVERAGE_")
_KEPT += ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "WINE")
_HERE = Path(__file__).parent
# The other tests give boundrun sh scripts, signals or terminals. tests/windows has their counterparts.
_ALSO_ON_WINDOWS = (
    *("audit/test_bill", "audit/test_effect", "handlers/test_windows_places", "hosts/test_miscounts"),
    *("read/test_outline", "summary/test_generic_rules"),
)


def pytest_ignore_collect(collection_path):
    name = collection_path.relative_to(_HERE).as_posix() if _HERE in collection_path.parents else ""
    if not collection_path.match("test_*.py"):
        return None
    applies = name.startswith(("windows/", *_ALSO_ON_WINDOWS)) if sys.platform == "win32" else "windows/" not in name
    return None if applies or not name else True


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
    if sys.platform == "win32":
        monkeypatch.setenv("USERPROFILE", str(places.home))
        monkeypatch.setenv("LOCALAPPDATA", str(places.home / "AppData" / "Local"))
        monkeypatch.setenv("APPDATA", str(places.home / "AppData" / "Roaming"))
        monkeypatch.setenv("TEMP", str(places.tmp))
    monkeypatch.chdir(places.work)
    return places


@pytest.fixture
def cli():
    """`cli(*ARGS, env=..., input=..., text=...)` runs `python -m boundrun ARGS` and returns the finished process."""
    return boundrun
