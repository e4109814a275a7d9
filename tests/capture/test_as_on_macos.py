"""Conditions of macOS, imitated: Seatbelt hides other processes, and psutil calls every live one running."""

from pathlib import Path

import pytest

from support import is_alive, sh

DENY = """
import psutil
def denied(*_, **__):
    raise {error}
"""
NO_LISTING = "psutil.pids = psutil.process_iter = psutil.Process.children = denied"
NO_LOOKING = NO_LISTING + "; psutil.Process.create_time = psutil.Process.status = psutil.Process.cmdline = denied"


def with_psutil(changes):
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(changes)
    return {"PYTHONPATH": str(Path("site").absolute())}


@pytest.mark.parametrize("error", ["PermissionError(1, 'Operation not permitted')", "psutil.AccessDenied()"])
@pytest.mark.parametrize("rule", [NO_LISTING, NO_LOOKING], ids=["listing", "looking"])
def test_deadline_ends_the_command_where_processes_are_hidden(cli, rule, error):
    script = "trap '' TERM; echo $$ >pid; echo waiting; exec sleep 90"
    done = cli("--timeout", 1, *sh(script), env=with_psutil(DENY.format(error=error) + rule))
    assert (done.returncode, done.stderr) == (124, "")
    assert done.stdout.startswith("waiting\n")
    assert not is_alive(Path("pid").read_text())


def test_waiting_process_is_not_called_running(cli):
    changes = """
import psutil
status = psutil.Process.status
psutil.LINUX = False
psutil.Process.status = lambda self: "running" if status(self) == "sleeping" else status(self)
"""
    told = cli("--timeout", 1, "sleep", 90, env=with_psutil(changes)).stdout
    assert "sleep 90 (" in told
    assert "(running)" not in told
