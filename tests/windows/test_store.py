"""The store under Windows' rules for open files."""

import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import boundrun
from boundrun.store.record import load
from support import DEADLINE_S, as_json, python, wait_for
from windows.helpers import WAITS, script, started

HELLO = ["cmd", "/c", "echo hello"]


def stored(scratch):
    return sorted(path.name for folder in ("runs", "logs") for path in (scratch.state / folder).iterdir())


def test_state_and_settings_lie_in_the_users_folders(scratch, monkeypatch, cli):
    monkeypatch.delenv("BOUNDRUN_HOME")
    assert Path(boundrun.run(HELLO).log).parent == scratch.home / "AppData/Local/boundrun/logs"
    cli("config", "set", "budget", 300)
    assert (scratch.home / "AppData/Roaming/boundrun/config.toml").read_bytes() == b"budget = 300\n"


def test_a_store_on_a_missing_drive_gives_way_to_the_temporary_one(scratch, monkeypatch, cli):
    missing = next(f"{letter}:\\" for letter in "QRSTUV" if not os.path.exists(f"{letter}:\\"))
    monkeypatch.setenv("BOUNDRUN_HOME", missing + "state")
    assert scratch.tmp in Path(boundrun.run(HELLO).log).parents
    assert cli("show", "--raw").stdout == "hello\n"


def test_a_growing_log_is_shown_and_not_pruned_and_its_open_record_is_replaced(scratch, cli):
    with started(*python(f"print('first', flush=True)\n{WAITS}\nprint('last'); raise SystemExit(3)")) as run:
        wait_for(lambda: cli("show", "--raw").stdout == "first\n")
        cli("prune", "--all")
        assert "still running" in cli("list").stdout
        (record,) = (scratch.state / "runs").glob("*.json")
        with record.open(), started("show", "--follow", "--raw") as follower:
            assert follower.stdout.readline() == "first\n"
            Path("go").touch()
            assert run.wait(DEADLINE_S) == 3
            assert follower.stdout.read() == "last\n"
    ended = load(str(scratch.state), record.stem)
    assert (ended.finished, ended.exit, ended.is_being_written()) == (True, 3, False)
    assert not list(scratch.state.rglob("*.tmp"))


def test_a_log_that_show_has_open_is_pruned_and_still_read_to_its_end(scratch, cli):
    boundrun.run(python("print('line\\n' * 500_000, end='')"))
    with started("show", "--raw") as reader:
        assert reader.stdout.readline() == "line\n"
        assert cli("prune", "--all").returncode == 0
        assert reader.stdout.read() == "line\n" * 499_999
        reader.wait(DEADLINE_S)
    assert stored(scratch) == []


def test_files_that_another_program_holds_are_emptied_now_and_removed_later(scratch, cli):
    result = boundrun.run(HELLO)
    with ExitStack() as held:
        for path in [path for path in scratch.state.rglob("*") if path.is_file()]:
            held.enter_context(path.open())
        done = cli("prune", "--all")
        assert (done.returncode, done.stderr) == (0, "")
        assert Path(result.log).read_bytes() == b""
        later = boundrun.run(HELLO)
        assert [run["id"] for run in as_json("list", "--json")] == [later.id]
    for path in scratch.state.rglob("*"):
        os.utime(path, (time.time() - 3600,) * 2)
    cli("prune", "--all")
    assert stored(scratch) == []


def test_runs_at_the_same_time_lose_no_entry_while_old_ones_are_pruned(scratch, monkeypatch):
    monkeypatch.setenv("BOUNDRUN_KEEP_MB", "1")
    Path("big.txt").write_text("x" * 200_000)
    code = "import boundrun\nfor _ in range(6): assert boundrun.run(['cmd', '/c', 'type big.txt']).id"
    workers = [subprocess.Popen(script("worker.py", code), stdin=subprocess.DEVNULL) for _ in range(3)]
    assert [worker.wait(3 * DEADLINE_S) for worker in workers] == [0, 0, 0]
    listed = (scratch.state / "index" / "all").read_text().split()
    assert sorted(listed) == sorted(path.stem for path in (scratch.state / "runs").glob("*.json"))
    assert 0 < len(listed) < 18
    assert sum(path.read_bytes().count(b"\n") for path in (scratch.state / "ledger").iterdir()) == 18


def test_a_log_in_a_shared_folder_is_the_users_alone():
    import ctypes

    log, security = boundrun.run(HELLO, log_dir="shared").log, ctypes.windll.advapi32
    descriptor, rules, access_list = ctypes.create_string_buffer(4096), ctypes.c_wchar_p(), 4
    assert security.GetFileSecurityW(log, access_list, descriptor, len(descriptor), ctypes.byref(ctypes.c_ulong()))
    security.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, access_list, ctypes.byref(rules), None)
    allowed = {rule.rpartition(";")[2] for rule in rules.value.rstrip(")").split(")")}
    assert len(allowed - {"SY"}) == 1
    assert allowed.isdisjoint({"WD", "BU", "AU"})
