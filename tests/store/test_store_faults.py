"""The store is deleted, damaged, pruned or planted, or the clock is wrong. tests/store has the full disk."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from boundrun import store
from boundrun.store import find
from support import DEADLINE_S, as_json, boundrun, latest_log, sh, started, until_exists, wait_for

FAILING = sh("echo 'src/a.c:3:1: error: no such name'; exit 3")
READERS = [["list", "--all"], ["show"], ["stats"], ["diff"], ["prune"]]
YEAR_S = 365 * 86400


def run(*command, **options):
    return as_json("--json", *command, **options)


def kept():
    return [one["id"] for one in as_json("list", "--all", "--json")]


def assert_store_works():
    for reader in READERS:
        done = boundrun(*reader)
        assert done.returncode in (0, 1, 2)
        assert "Traceback" not in done.stderr
    result = run(*FAILING)
    assert result["exit"] == 3
    assert kept()[0] == result["id"]
    assert latest_log() == b"src/a.c:3:1: error: no such name\n"


@pytest.mark.parametrize("part", ["", "runs", "index"])
def test_store_deleted_in_mid_run(scratch, part):
    with started(*sh(f"echo before; {until_exists('go')}; echo after; exit 3")) as process:
        wait_for(latest_log)
        shutil.rmtree(scratch.state / part)
        Path("go").touch()
        out, err = process.communicate(timeout=DEADLINE_S)
    assert (process.returncode, err) == (3, "")
    assert out.startswith("before\nafter\n")
    assert ("the log was deleted" in out) == (part == "")
    assert_store_works()


@pytest.mark.parametrize("damage", [b"", b'{"format": 1, "id', b"\0\xff" * 300, b"[" * 100_000], ids=range(4))
def test_every_file_but_the_logs_is_damaged(scratch, damage):
    bad = run(*FAILING)["id"]
    for path in scratch.state.rglob("*"):
        if path.is_file() and path.suffix != ".log":
            path.write_bytes(damage)
    assert "is damaged" in boundrun("show", bad).stderr
    newest = run(*FAILING)["id"]
    assert kept() == [newest]
    assert_store_works()


def test_prune_during_32_runs(scratch):
    with ExitStack() as stack:
        script = "echo {0}; touch up{0}; " + until_exists("go").replace("0.05", "0.5") + "; exit {0}"
        runs = [stack.enter_context(started(*sh(script.format(number)))) for number in range(32)]

        def prune(*flags):
            done = boundrun("prune", "--json", *flags)
            assert (done.returncode, done.stderr) == (0, "")
            return json.loads(done.stdout)["runs"]

        wait_for(lambda: prune("--all") or len(list(scratch.state.glob("logs/*"))) == 32)
        assert prune("--all") == 0
        wait_for(lambda: len(as_json("list", "--json", "-n", 99)) == 32)
        Path("go").touch()
        deleted = 0
        while any(process.poll() is None for process in runs):
            deleted += prune("--all")
        for number, process in enumerate(runs):
            out, err = process.communicate()
            assert (process.returncode, err) == (number, "")
            assert out.startswith(f"{number}\n[boundrun] exit {number}")
    assert deleted + prune("--all") == 32
    assert [*scratch.state.glob("logs/*"), *scratch.state.glob("runs/*")] == []


# Dies just before its Nth change to a file, so that every state that a kill can leave behind is reached.
KILLED_AT_STEP = """
import os, sys
from boundrun.cli import main
left = int(sys.argv.pop(1))
def counted(call):
    def step(*arguments):
        global left
        if not (left := left - 1):
            os.kill(os.getpid(), 9)
        return call(*arguments)
    return step
for name in ("write", "replace", "unlink", "ftruncate", "fchmod"):
    setattr(os, name, counted(getattr(os, name)))
main()
"""


def test_sigkill_at_every_step_of_a_run(scratch):
    first = run("echo", "first")
    for step in range(1, 200):
        argv = [sys.executable, "-c", KILLED_AT_STEP, str(step), *FAILING]
        done = subprocess.run(argv, capture_output=True, timeout=DEADLINE_S)
        if done.returncode != -signal.SIGKILL:
            break
        assert first["id"] in [one["id"] for one in as_json("list", "--json", "-n", 200)]
    assert (done.returncode, done.stderr) == (3, b"")
    assert step > 10
    assert boundrun("show", first["id"], "--raw").stdout == "first\n"
    assert_store_works()
    for path in scratch.state.rglob("*"):
        os.utime(path, (1, 1))
    boundrun("prune", "--all")
    assert [*scratch.state.glob("logs/*"), *scratch.state.glob("runs/*")] == []


def dated(scratch, result, when):
    path = scratch.state / "runs" / f"{result['id']}.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "started": when}))
    for one in (path, result["log"]):
        os.utime(one, (when, when))
    return result["id"]


def test_clock_set_back_keeps_the_order(scratch):
    earlier = dated(scratch, run(*FAILING), time.time() + YEAR_S)
    later = run(*FAILING)
    assert kept() == [later["id"], earlier]
    assert boundrun("show", "--path").stdout == later["log"] + "\n"
    assert_store_works()


def test_clock_set_back_does_not_make_prune_take_the_newest(scratch):
    dated(scratch, run("seq", 100_000), time.time() + YEAR_S)  # 0.56 MB each
    later = run("seq", 100_000)["id"]
    boundrun("prune", "--keep-mb", 1)
    assert kept() == [later]


def test_run_from_the_future_holds_up_neither_prune_nor_the_size_limit(scratch):
    ahead, old = run("seq", 100_000), run("true")
    dated(scratch, ahead, time.time() + YEAR_S)
    dated(scratch, old, 1)
    boundrun("prune")
    assert kept() == [ahead["id"]]
    newest = run("seq", 100_000, env={"BOUNDRUN_KEEP_MB": "1"})["id"]
    assert kept() == [newest]


def plant_link(path, target):
    path.symlink_to(target)


def plant_foreign_folder(path, target):
    if os.geteuid():
        pytest.skip("only root can give a folder to another user")
    target.rename(path)
    os.chown(path, 54321, 54321)


def plant_open_folder(path, target):
    target.rename(path)
    path.chmod(0o777)


PLANTS = [plant_link, plant_foreign_folder, plant_open_folder]
OWN, SANDBOX = f"boundrun-{os.geteuid()}", f"claude-{os.geteuid()}"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("plant", PLANTS)
@pytest.mark.parametrize(("place", "below"), [(OWN, ""), (f"{SANDBOX}/{OWN}", ""), (SANDBOX, OWN)])
def test_planted_temporary_store_is_neither_read_nor_changed(scratch, plant, place, below):
    bait, planted = scratch.home / "bait", scratch.tmp / place
    theirs = run("echo", "planted", env={"BOUNDRUN_HOME": str(bait / below)})["id"]
    planted.parent.mkdir(mode=0o700, exist_ok=True)
    plant(planted, bait)
    before = contents(planted)
    scratch.state.touch()
    assert kept() == []
    assert "no run" in boundrun("show", theirs).stderr
    boundrun("prune", "--all")
    result = run(*FAILING)
    assert (result["exit"], result["id"] is None) == (3, place == OWN)
    assert contents(planted) == before != {}


def test_store_in_the_sandboxes_own_folder_is_found(scratch):
    scratch.state.touch()
    (scratch.tmp / SANDBOX).mkdir(mode=0o755)
    inside = run("true", env={"TMPDIR": str(scratch.tmp / SANDBOX)})["id"]
    assert kept() == [inside]


def test_inside_the_sandbox_the_store_outside_is_found(scratch):
    scratch.state.touch()
    (scratch.tmp / SANDBOX).mkdir(mode=0o755)
    outside = run("echo", "outside")["id"]
    assert boundrun("show", outside, "--raw", env={"TMPDIR": f"{scratch.tmp / SANDBOX}/"}).stdout == "outside\n"


@pytest.mark.parametrize("is_moved", [False, True], ids=["in /tmp", "by the host's variable"])
def test_as_on_macos_where_the_sandboxes_folder_is_not_under_the_users(scratch, monkeypatch, is_moved):
    scratch.state.touch()
    shared, users = scratch.home / "tmp", scratch.tmp
    (shared / SANDBOX).mkdir(mode=0o700, parents=True)
    made = {run("true", env={"TMPDIR": str(folder)})["id"] for folder in (shared / SANDBOX, users)}
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "confstr", {65537: f"{users}/"}.get)
    monkeypatch.setattr(store, "_SHARED_ON_MACOS", str(scratch.work if is_moved else shared))
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(shared) * is_moved)
    for folder in (shared / SANDBOX, users):
        monkeypatch.setenv("TMPDIR", str(folder))
        assert len(store.searched_folders()) == 3
        assert {record.id for record in map(find.with_id, made) if record} == made
