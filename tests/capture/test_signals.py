"""The command gets each signal once, whoever sends it and whichever way it comes."""

import os
import random
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from support import DEADLINE_S, is_alive, on_terminal, python, sh, started, wait_for

# The wake-up descriptor gets a byte for each delivery, where a handler might run once for two.
COUNTS = """
import os, select, signal, sys
reader, writer = os.pipe()
os.set_blocking(writer, False)
signal.set_wakeup_fd(writer)
for name in "INT QUIT USR1 USR2 ALRM WINCH ABRT TERM HUP".split():
    signal.signal(getattr(signal, "SIG" + name), lambda *_: None)
if "apart" in sys.argv:
    os.setpgid(0, 0)
open("ready", "w").close()
seen = b""
while select.select([reader], [], [], 0.5 if seen and not os.path.exists("more") else 60)[0]:
    seen += os.read(reader, 99)
    with open("count", "w") as file:
        file.write(str(len(seen)))
print("got", *(signal.Signals(number).name for number in seen))
sys.exit(3)
"""
RELAYED = [signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGWINCH]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [*RELAYED, signal.SIGABRT, signal.SIGTERM, signal.SIGHUP])
def test_signal_arrives_once(send, number):
    with started(*python(COUNTS)) as process:
        wait_for(Path("ready").exists)
        send(process.pid, number)
        out, _ = process.communicate(timeout=DEADLINE_S)
    got = out.splitlines()[0].split()[1:]
    assert got == [number.name] or (number == signal.SIGHUP and got == ["SIGHUP", "SIGTERM"])
    assert process.returncode == (128 + number if number in (signal.SIGTERM, signal.SIGHUP) else 3)


def test_any_sequence_of_signals_arrives_as_it_was_sent():
    chance = random.Random(15)
    plan = [(chance.choice([os.kill, os.killpg]), chance.choice(RELAYED)) for _ in range(25)]
    Path("more").touch()
    with started(*python(COUNTS)) as process:
        wait_for(Path("ready").exists)
        for count, (send, number) in enumerate(plan, 1):
            if count == len(plan):
                Path("more").unlink()
            wait_for(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING or not psutil.LINUX)
            send(process.pid, number)
            wait_for(lambda count=count: Path("count").exists() and int(Path("count").read_text() or 0) >= count)
        out, _ = process.communicate(timeout=DEADLINE_S)
    assert out.splitlines()[0].split()[1:] == [number.name for _, number in plan]


def test_command_in_a_group_of_its_own_gets_the_groups_signal():
    with started(*python(COUNTS), "apart") as process:
        wait_for(Path("ready").exists)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=DEADLINE_S)[0].startswith("got SIGINT\n")


def test_interrupt_by_pid_arrives_on_a_terminal_too():
    with on_terminal(*python(COUNTS)) as terminal:
        wait_for(Path("ready").exists)
        terminal.process.send_signal(signal.SIGINT)
        assert b"got SIGINT\n" in terminal.finish()


def test_death_by_a_relayed_signal_is_the_status():
    with started(*sh("echo waiting; touch ready; exec sleep 90")) as process:
        wait_for(Path("ready").exists)
        process.send_signal(signal.SIGUSR1)
        out, _ = process.communicate(timeout=DEADLINE_S)
    assert process.returncode == 128 + signal.SIGUSR1
    assert "waiting\n" in out
    assert "killed by SIGUSR1" in out


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_stop_and_continue_reach_both(send):
    script = "echo $$ >pid; touch ready; read line; echo $line"
    # In our session, since a group whose parent is in another session cannot be stopped in this way.
    with started(*sh(script), stdin=subprocess.PIPE, start_new_session=False, process_group=0) as process:
        wait_for(Path("ready").exists)
        both = [psutil.Process(process.pid), psutil.Process(int(Path("pid").read_text()))]
        send(process.pid, signal.SIGTSTP)
        wait_for(lambda: all(one.status() == psutil.STATUS_STOPPED for one in both))
        send(process.pid, signal.SIGCONT)
        assert process.communicate("went on\n", timeout=DEADLINE_S)[0].startswith("went on\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_witness_never_outlives_the_run(number):
    with started(*sh("echo $$ >pid; touch ready; exec sleep 90")) as process:
        wait_for(Path("ready").exists)
        command, ours = int(Path("pid").read_text()), psutil.Process(process.pid)
        (witness,) = wait_for(lambda: [child.pid for child in ours.children() if child.pid != command])
        process.send_signal(number)
        wait_for(lambda: not is_alive(witness))
        if number == signal.SIGKILL:
            os.kill(command, signal.SIGKILL)


def test_hangup_stays_ignored_under_nohup(cli):
    done = cli(*sh("kill -HUP $PPID $$; echo alive"), preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    assert (done.returncode, done.stdout.split()[0]) == (0, "alive")


@pytest.mark.parametrize("way", [[], ["--pty"]])
def test_ctrl_c_arrives_once_and_clean_up_may_finish(way):
    with on_terminal(*way, *python(COUNTS)) as terminal:
        wait_for(Path("ready").exists)
        terminal.type(b"\x03")
        assert b"got SIGINT\n" in terminal.finish()
    assert terminal.process.returncode == 3


def test_dies_of_ctrl_c_if_the_command_did():
    with on_terminal(*python("import time; open('ready', 'w'); time.sleep(90)")) as terminal:
        wait_for(Path("ready").exists)
        terminal.type(b"\x03")
        assert b"killed by SIGINT" in terminal.finish()
    assert terminal.process.returncode == -signal.SIGINT
