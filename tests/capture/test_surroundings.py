"""No working folder, no standard streams, or the wrong system."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import BOUNDRUN, DEADLINE_S, sh

FAILING = sh("echo 'src/a.c:3:1: error: no such name'; exit 3")
SUBCOMMANDS = [
    ["show", "one"],
    ["list"],
    ["stats"],
    ["config"],
    ["prune"],
    ["summarize", "-"],
    ["hook"],
    ["statusline"],
]


def through(script, *arguments):
    argv = [*sh(script), "sh", *BOUNDRUN, *arguments]
    return subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=DEADLINE_S)


@pytest.mark.parametrize("setting", ["", "BOUNDRUN_HOME=state", "BOUNDRUN_LOG_DIR=logs", "-u PWD"])
def test_working_folder_deleted_before_the_run(scratch, setting):
    done = through(f'mkdir gone; cd gone; rmdir ../gone; exec env {setting} "$@"', *FAILING)
    assert (done.returncode, done.stderr) == (3, "")
    assert "error: no such name\n" in done.stdout
    assert not (scratch.work / "gone").exists()


def test_working_folder_deleted_by_the_command():
    command = sh("rm -r ../gone; seq 3000; echo 'src/a.c:3:1: error: no such name'; exit 3")
    done = through('git init -q gone; cd gone; exec "$@"', *command)
    assert (done.returncode, done.stderr) == (3, "")
    assert "error: no such name\n" in done.stdout


@pytest.mark.parametrize("arguments", SUBCOMMANDS, ids=" ".join)
@pytest.mark.parametrize(
    "script",
    ['"$@" <&-', '"$@" >&-', '"$@" 2>&-', 'mkdir gone; cd gone; rmdir ../gone; "$@"'],
    ids=["stdin", "stdout", "stderr", "folder"],
)
def test_subcommands_work_without(cli, script, arguments):
    cli("--name", "one", *FAILING)
    done = through(script, *arguments)
    assert (done.returncode, done.stderr) == (0, "")


def test_portable_pass_takes_splice_and_proc_from_boundrun_alone():
    code = (
        "import os, psutil; from boundrun.capture.posix.ancestry import _parent_of;"
        "print(hasattr(os, 'splice'), psutil.Process().ppid() == os.getppid()); _parent_of(os.getpid())"
    )
    env = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1] / "portable")}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=DEADLINE_S)
    assert done.stdout == "False True\n"
    assert "No such file or directory: '/proc/" in done.stderr
