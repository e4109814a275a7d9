"""Deadlines, signals and processes that outlive the command."""

import os
import signal
from pathlib import Path

import pytest

from support import (
    DEADLINE_S,
    as_json,
    is_alive,
    latest_log,
    needs_linux,
    python,
    sh,
    started,
    until_exists,
    wait_for,
)

# Four descendants: a plain one, one deaf to TERM, one in its own session, and a daemon that left its parent too.
TREE = """
import os, signal, time
for kind in ("plain", "deaf", "session", "daemon"):
    reader, writer = os.pipe()
    if not os.fork():
        if kind == "deaf":
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if kind in ("session", "daemon"):
            os.setsid()
        if kind == "daemon" and os.fork():
            os._exit(0)
        os.write(writer, b"%d " % os.getpid())
        os.execvp("sleep", ["sleep", "90"])
    with open("pids", "ab") as file:
        file.write(os.read(reader, 99))
print("".join(f"step {i} is done\\n" for i in range(3000)), end="waiting for the lock\\n", flush=True)
open("ready", "w").close()
time.sleep(90)
"""


def survivors():
    pids = Path("pids").read_text().split()
    assert len(pids) == 4
    return list(filter(is_alive, pids))


@pytest.mark.parametrize("options", [["--timeout", 3], ["--idle-timeout", 3], ["--pty", "--timeout", 3]])
def test_deadline_ends_the_whole_tree(cli, options):
    done = cli(*options, *python(TREE))
    assert done.returncode == 124
    assert survivors() == []
    assert "step 2998 is done\nstep 2999 is done\nwaiting for the lock\n" in done.stdout
    assert "still running when it was ended: sleep 90" in done.stdout
    assert "exit 124 (timed out" in done.stdout


def test_output_holds_off_the_idle_timeout(cli):
    assert cli("--idle-timeout", 2, *sh("for i in $(seq 25); do echo $i; sleep 0.1; done")).returncode == 0


def test_timeout_ends_a_command_that_never_pauses(cli):
    assert cli("--timeout", 0.3, "yes", env={"BOUNDRUN_MAX_LOG_MB": "1"}).returncode == 124


def test_words_said_while_being_ended_are_kept(cli):
    done = cli("--timeout", 1, *sh("trap 'echo goodbye; exit 0' TERM; sleep 90 & wait"))
    assert done.returncode == 124
    assert "goodbye\n" in done.stdout


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@needs_linux("a daemon that left its parent is found through /proc")
def test_ending_signal_ends_the_tree_and_still_prints(number):
    with started(*python(TREE)) as process:
        wait_for(Path("ready").exists)
        process.send_signal(number)
        out, _ = process.communicate(timeout=DEADLINE_S)
    assert process.returncode == 128 + number
    assert survivors() == []
    assert "waiting for the lock\n" in out
    assert f"stopped by {number.name}" in out


def test_run_can_be_shown_while_it_grows_and_after_sigkill(cli):
    with started(*sh("echo so far; exec sleep 90")) as process:
        wait_for(lambda: latest_log() == b"so far\n")
        assert "still running" in cli("show").stdout
        os.killpg(process.pid, signal.SIGKILL)
    shown = cli("show")
    assert shown.returncode == 0
    assert shown.stdout.startswith("so far\n[boundrun] exit unknown")


def test_background_child_neither_delays_nor_dies(cli):
    try:
        done = cli(*sh(f"({until_exists('go')}; echo late; touch survived) & echo early"))
        assert done.stdout.startswith("early\n[boundrun] a background process lives on")
        assert not Path("survived").exists()
    finally:
        Path("go").touch()
    wait_for(Path("survived").exists)
    wait_for(lambda: cli("show", "--tail", 1).stdout == "late\n")


@pytest.mark.parametrize("options", [[], ["--tee"], ["--json"]])
def test_reader_that_leaves_changes_nothing(options):
    with started(*options, *sh(f"{until_exists('go')}; seq 50000; exit 4")) as process:
        process.stdout.close()
        if "--tee" in options:
            process.stderr.close()
        Path("go").touch()
        assert process.wait(DEADLINE_S) == 4
        assert process.stderr.closed or process.stderr.read() == ""
    assert as_json("list", "--json")[0]["lines"] == 50000
