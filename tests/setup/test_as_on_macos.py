"""macOS starts its own shells without DYLD_* variables. Here a stand-in for /bin/sh does the same."""

import os
import shutil
from pathlib import Path

import pytest
from wrap.routes import ERROR, Route, program

from boundrun.setup import launchers, prefix
from boundrun.setup.plan import Target
from support import needs_linux

pytestmark = needs_linux("macOS does not run a copy of one of its shells")
PRINT = 'printenv DYLD_LIBRARY_PATH || echo lost; echo "$READ"'


@pytest.fixture(params=["bash", "zsh"])
def own_shell(request, scratch, monkeypatch):
    """As one that the user has installed. It counts how often the user's start-up file is read."""
    copy = shutil.copy(shutil.which(request.param) or pytest.skip(f"needs {request.param}"), scratch.tmp)
    program(scratch.tmp / "protected", 'unset DYLD_LIBRARY_PATH; exec /bin/sh "$@"')
    monkeypatch.setattr(launchers, "SH", str(scratch.tmp / "protected"))
    (scratch.home / ".zshenv").write_text("export READ=x$READ\n")
    monkeypatch.setenv("BASH_ENV", str(scratch.home / ".zshenv"))
    monkeypatch.setenv("SHELL", copy)
    return copy


def test_the_prefix_keeps_them_once_init_has_seen_them(own_shell, monkeypatch):
    route = Route("claude-code", own_shell)
    monkeypatch.setenv("DYLD_LIBRARY_PATH", "/libs")
    assert route.run(PRINT)[1] == "lost\nx\n"
    assert Target(route.host, os.getcwd(), False).state()[0] == "out of date"
    route.set_up()
    assert route.run(PRINT)[1] == "/libs\nx\n"
    with open("out", "w") as out, route.start(f"seq 20000; echo '{ERROR}'; seq 20000; exit 3", stdout=out):
        pass
    assert ERROR in Path("out").read_text() and "[boundrun] exit 3" in Path("out").read_text()

    monkeypatch.delenv("DYLD_LIBRARY_PATH")
    assert Target(route.host, os.getcwd(), False).state()[0] == "set up"
    os.remove(own_shell)
    assert Route("claude-code", "bash").run("echo again")[1] == "again\n"


def test_a_protected_shell_would_lose_them_anyway(own_shell, scratch, monkeypatch):
    monkeypatch.setenv("DYLD_LIBRARY_PATH", "/libs")
    monkeypatch.setattr(prefix, "_PROTECTED", (f"{scratch.tmp}/",))
    assert Path(Route("claude-code", own_shell).folder, "shell-prefix").read_text().startswith(f"#!{launchers.SH}\n")


def test_the_start_up_file_passes_through_no_sh(own_shell, monkeypatch):
    monkeypatch.setenv("DYLD_LIBRARY_PATH", "/libs")
    assert Route("codex", own_shell).run(f"id -u | {own_shell} -c : ; {PRINT}")[1] == "/libs\nx\n"
