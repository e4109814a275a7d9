"""The size limit of a log, and a store that cannot take it."""

import json
import re
import resource
import shutil
from pathlib import Path

import pytest

from support import as_json, latest_log, sh

ONE_MB = {"BOUNDRUN_MAX_LOG_MB": "1"}
FAILING = sh("echo once >> count; seq 200000; echo 'fatal error: the last word'; exit 3")


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def assert_ran_once(done):
    assert (done.returncode, done.stderr) == (3, "")
    assert Path("count").read_text() == "once\n"
    assert "fatal error: the last word\n" in done.stdout
    assert len(done.stdout.encode()) <= 8000


def test_default_limit_is_at_least_a_gigabyte():
    assert as_json("config", "get", "max_log_mb") >= 1024


def test_log_of_exactly_the_limit_is_complete(cli):
    data = b"123456789abcdef\n" * (1 << 16)
    assert "dropped" not in cli("cat", input=data, env=ONE_MB).stdout.decode()
    assert latest_log() == data


@pytest.mark.parametrize("command", [["cat"], ["summarize", "-"]])
def test_past_the_limit_the_start_and_the_end_are_kept(cli, command):
    data = b"".join(b"%d\n" % number for number in range(600_000))
    summary = cli(*command, input=data, env=ONE_MB).stdout.decode()
    start, dropped, end = re.split(rb"\n--- boundrun dropped (\d+) bytes of output here ---\n", latest_log())
    assert data.startswith(start)
    assert data.endswith(end)
    assert len(start) + len(end) == 1 << 20 == len(data) - int(dropped)
    assert f"{int(dropped):,} bytes from the middle were dropped" in summary


def test_unwritable_store_falls_back_to_the_temporary_folder(cli, scratch):
    scratch.state.touch()
    done = cli(*FAILING)
    assert_ran_once(done)
    run_id = re.search(r"boundrun show (\w+)", done.stdout)[1]
    assert cli("show", run_id, "--path").stdout.startswith(str(scratch.tmp))
    assert cli("show", "--head", 1).stdout == "1\n"


def test_nothing_writable_prints_no_id(cli, scratch):
    scratch.state.touch()
    scratch.tmp.rmdir()
    scratch.tmp.touch()
    done = cli(*FAILING)
    assert_ran_once(done)
    assert "the log could not be stored" in done.stdout
    assert "boundrun show" not in done.stdout
    result = as_json("--json", "true")
    assert (result["id"], result["log"]) == (None, None)


def test_temporary_folder_that_others_can_enter_is_refused(cli, scratch):
    scratch.state.touch()
    cli("true")
    (folder,) = scratch.tmp.iterdir()
    folder.chmod(0o777)
    assert as_json("--json", "true")["id"] is None


def test_unwritable_log_dir_falls_back_to_the_store(cli):
    Path("logs").touch()
    done = cli("--log-dir", "logs", *FAILING)
    assert_ran_once(done)
    assert "log_dir cannot be written" in done.stdout
    assert latest_log().endswith(b"the last word\n")


def test_disk_that_is_full_from_the_start(cli):
    done = cli(*FAILING, preexec_fn=file_size_limit(10))
    assert_ran_once(done)
    assert "boundrun show" not in done.stdout
    assert as_json("list", "--json") == []


@pytest.mark.parametrize("size", [50_000, 2_500_000])
def test_disk_that_fills_up(cli, size):
    done = cli(*sh(FAILING[-1].replace("200000", "500000")), preexec_fn=file_size_limit(size))
    assert_ran_once(done)
    assert f"only the first {size:,} bytes of the log could be stored" in done.stdout
    assert " of 500001 lines" in done.stdout
    assert latest_log() == "".join(f"{number}\n" for number in range(1, 500_001)).encode()[:size]


def test_half_written_index_does_not_hide_the_next_run(cli, scratch):
    cli("true")
    index = scratch.state / "index" / "all"
    index.write_text(index.read_text() * 500)
    cli("true", preexec_fn=file_size_limit(index.stat().st_size + 2))
    newest = as_json("--json", "true")["id"]
    assert as_json("list", "--all", "--json")[0]["id"] == newest


def test_command_that_deletes_its_own_log(cli):
    script = "until [ -s logs/*.log ]; do echo hi; sleep 0.1; done; rm -r logs; exit 3"
    done = cli("--json", "--log-dir", "logs", *sh(script))
    result = json.loads(done.stdout)
    assert (done.returncode, result["id"]) == (3, None)
    assert "hi\n[boundrun] the log was deleted" in result["summary"]


def test_log_that_is_gone_gets_one_line(cli, scratch):
    cli("true")
    shutil.rmtree(scratch.state / "logs")
    done = cli("show")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "is gone" in done.stderr
