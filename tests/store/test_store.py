"""Ids, places, modes, records and retention."""

import json
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from support import DEADLINE_S, TOKEN, as_json, latest_log, sh, started, until_exists, wait_for


def run(*args, **options):
    return as_json("--json", *args, **options)


def kept():
    return [record["id"] for record in as_json("list", "--all", "-n", 99, "--json")]


def edit_record(scratch, run_id, **changes):
    path = scratch.state / "runs" / f"{run_id}.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


def test_id_is_short_and_log_name_says_when_and_what():
    result = run("echo", "test", TOKEN)
    assert re.fullmatch(r"[a-z]\d[a-z\d]{3}", result["id"])
    assert re.fullmatch(rf"\d{{8}}-\d{{6}}-echo-test-{result['id']}\.log", Path(result["log"]).name)


@pytest.mark.parametrize("umask", [0, 0o022, 0o777])
def test_modes_under_any_umask(cli, scratch, umask):
    assert int(cli("--quiet", *sh("umask"), umask=umask).stdout, 8) == umask
    paths = [scratch.state, *scratch.state.rglob("*")]
    assert {(path.is_dir(), path.stat().st_mode & 0o777) for path in paths} == {(True, 0o700), (False, 0o600)}


def test_default_places(monkeypatch, scratch):
    monkeypatch.delenv("BOUNDRUN_HOME")
    assert Path(run("true")["log"]).parent == scratch.home / ".local/state/boundrun/logs"
    assert Path(run("true", env={"XDG_STATE_HOME": str(scratch.tmp)})["log"]).parent == scratch.tmp / "boundrun/logs"
    assert list(scratch.work.iterdir()) == []


def test_32_runs_at_once():
    with ExitStack() as stack:
        processes = [stack.enter_context(started("--json", "echo", number)) for number in range(32)]
        results = [json.loads(process.communicate(timeout=DEADLINE_S)[0]) for process in processes]
    assert [Path(result["log"]).read_text() for result in results] == [f"{number}\n" for number in range(32)]
    assert sorted(kept()) == sorted({result["id"] for result in results})


def test_log_dir_lies_in_the_project_and_ignores_itself(scratch):
    subprocess.run(["git", "init", "-q"], check=True)
    Path(".boundrun.toml").write_text('log_dir = ".agent-logs"')
    Path("sub").mkdir()
    assert Path(run("echo", "hi", cwd="sub")["log"]).parent == scratch.work / ".agent-logs"
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b"?? .boundrun.toml\n"
    assert latest_log() == b"hi\n"


def untracked():
    return subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], text=True).split()


@pytest.mark.parametrize("folder", ["src", ".", "empty", "new/deep", "ignoring"])
def test_projects_log_dir_shows_no_log_to_git_and_hides_nothing_else(folder):
    subprocess.run(["git", "init", "-q"], check=True)
    Path(".boundrun.toml").write_text(f"log_dir = '{folder}'")
    for name in ("src", "empty", "ignoring"):
        Path(name).mkdir()
    Path("src/app.py").touch()
    Path("ignoring/.gitignore").write_text("*.pyc\n")
    before = untracked()
    logs = [Path(run("echo", "hi")["log"]) for _ in range(2)]
    assert logs[0].parent == logs[1].parent
    assert logs[0].is_relative_to(Path(folder).absolute())
    later = [Path(folder, name) for name in ("later.py", "mine.log")]
    for path in later:
        path.touch()
    assert sorted(untracked()) == sorted([*before, *map(str, later)])


def test_projects_log_dir_does_not_lead_out_by_a_link(scratch):
    Path(".boundrun.toml").write_text("log_dir = '.'")
    Path("boundrun-logs").symlink_to(scratch.home)
    assert Path(run("true")["log"]).parent == scratch.state / "logs"
    assert list(scratch.home.iterdir()) == []


def test_record_has_its_format(scratch):
    result = run("--name", "n", *sh("echo a; exit 2"))
    record = json.loads((scratch.state / "runs" / f"{result['id']}.json").read_text())
    expected = {"format": 1, "name": "n", "exit": 2, "finished": True, "lines": 1, "bytes": 2, "cwd": str(scratch.work)}
    assert {key: record[key] for key in expected} == expected


@pytest.mark.parametrize(("change", "said"), [({"format": 2}, "newer boundrun"), ({"exit": "x"}, "damaged")])
def test_record_that_cannot_be_read_spoils_no_other(cli, scratch, change, said):
    good, bad = run("true")["id"], run("true")["id"]
    edit_record(scratch, bad, **change)
    assert said in cli("show", bad).stderr
    assert kept() == [good]


def test_later_runs_delete_old_ones(scratch):
    old, young = run("true"), run("true")
    edit_record(scratch, old["id"], started=1)
    newest = run("true")
    assert kept() == [newest["id"], young["id"]]
    assert not Path(old["log"]).exists()


def test_later_runs_keep_the_total_size(scratch):
    ids = [run("seq", 70000, env={"BOUNDRUN_KEEP_MB": "1"})["id"] for _ in range(4)]  # 0.39 MB each
    assert kept() == [ids[3], ids[2]]
    assert len(list((scratch.state / "logs").iterdir())) == 2


def test_run_larger_than_the_whole_allowance_is_kept():
    newest = run("seq", 1000, env={"BOUNDRUN_KEEP_MB": "0"})["id"]
    assert kept() == [newest]


def test_prune_by_age_and_dry_run(cli, scratch):
    old, young = run("echo", "old")["id"], run("true")["id"]
    edit_record(scratch, old, started=1)
    assert as_json("prune", "--dry-run", "--json") == {"runs": 1, "bytes": 4, "dry_run": True}
    assert kept() == [young, old]
    assert cli("prune").stdout == "Deleted 1 run, 4 bytes.\n"
    assert kept() == [young]


def test_running_run_is_never_deleted(cli):
    with started(*sh(f"echo going; {until_exists('go')}")) as process:
        wait_for(latest_log)
        cli("true", env={"BOUNDRUN_KEEP_DAYS": "0"})
        assert as_json("prune", "--all", "--json")["runs"] == 1
        Path("go").touch()
        process.wait(DEADLINE_S)
    assert latest_log() == b"going\n"


def test_prune_deletes_only_what_boundrun_made(cli, scratch):
    run("--log-dir", ".", "true")
    mine = [scratch.work / "mine.log", scratch.state / "logs" / "mine.log"]
    edit_record(scratch, run("true")["id"], log=str(mine[0]))
    for path in mine:
        path.touch()
    assert cli("prune", "--all").returncode == 0
    assert list(scratch.work.glob("*.log")) == mine[:1]
    assert mine[1].exists()


def test_log_that_cannot_be_deleted_does_not_stop_pruning(cli):
    run("--log-dir", "logs", "true")
    run("true")
    shutil.rmtree("logs")
    Path("logs").touch()
    assert cli("prune", "--all").returncode == 0
    assert kept() == []
