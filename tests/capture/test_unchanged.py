"""The command is unchanged, its status is ours, and its log is complete."""

import json
import os
import random
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import AS_ON_MACOS, BOUNDRUN, DEADLINE_S, IMITATES_MACOS, as_json, latest_log, python, sh

either_way = pytest.mark.parametrize("way", [[], ["--pty"]], ids=["pipe", "pty"])


@either_way
@pytest.mark.parametrize("status", [0, 1, 42, 255])
def test_exit_status(cli, status, way):
    done = cli(*way, "--", *sh(f"echo hello; exit {status}"))
    assert (done.returncode, done.stderr) == (status, "")
    assert done.stdout.startswith(f"hello\n[boundrun] exit {status}, ")


def test_death_by_signal_is_told_from_a_plain_exit(cli):
    killed, plain = cli(*sh("kill -KILL $$")), cli(*sh("exit 137"))
    assert killed.returncode == plain.returncode == 137
    assert "killed by SIGKILL" in killed.stdout
    assert "SIGKILL" not in plain.stdout


@either_way
@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["no-such-program"], "command not found: no-such-program"),
        (["npm test"], "boundrun -- npm test"),
        (["FOO=1", "cmd"], "boundrun -- env FOO=1 cmd"),
        (["make && make check"], "sh -c 'make && make check'"),
        ([""], "command not found"),
    ],
)
def test_missing_program(cli, argv, said, way):
    done = cli(*way, "--", *argv)
    assert done.returncode == 127
    assert said in done.stdout
    assert "boundrun show" not in done.stdout


@either_way
@pytest.mark.parametrize(
    ("content", "mode", "status"),
    [(b"exit 3", 0o644, 126), (b"exit 3", 0o755, 3), (b"#!/no/such\n", 0o755, 126), (b"\x7fELF\0\0", 0o755, 126)],
)
def test_files_that_are_hard_to_run(cli, content, mode, status, way):
    Path("my tool").write_bytes(content)
    os.chmod("my tool", mode)
    assert cli(*way, "./my tool").returncode == status


@either_way
def test_arguments_arrive_as_given(cli, way):
    words = ["a b", "*", "", "--", "--help", "--json", "$HOME", "é\n", os.fsdecode(b"\xff")]
    done = cli(*way, "--", *python("import json, sys; print(json.dumps(sys.argv[1:]))"), *words)
    assert json.loads(done.stdout.splitlines()[0]) == words


@either_way
def test_stdin_arrives(cli, way):
    data = random.Random(1).randbytes(20_000)
    assert cli(*way, "cat", input=data).returncode == 0
    assert latest_log() == data


def test_streams_stay_in_order(cli):
    cli(*sh("for i in $(seq 300); do echo out $i; echo err $i >&2; done"))
    assert latest_log().decode() == "".join(f"out {i}\nerr {i}\n" for i in range(1, 301))


@either_way
def test_sigpipe_is_not_ignored(cli, way):
    assert cli(*way, "--quiet", *sh("yes | head -1")).stdout == "y\n"


@either_way
@pytest.mark.parametrize(
    "locale",
    [
        {},
        {"LANG": "C"},
        {"LC_CTYPE": "C"},
        {"LC_CTYPE": ""},
        {"LC_CTYPE": "C.UTF-8", "LANG": "C"},
        {"LC_CTYPE": "C.UTF-8", "LC_ALL": "C"},
        {"LC_CTYPE": "C.UTF-8", "PYTHONUTF8": "1"},
        {"PYTHONUTF8": "0"},
        {"LC_CTYPE": "C.UTF-8"},
    ],
)
def test_environment_is_the_callers(cli, monkeypatch, locale, way):
    monkeypatch.delenv("LANG")
    cli(*way, "env", env=locale)
    given = {**os.environ, **locale}
    assert sorted(latest_log().decode().splitlines()) == sorted(f"{name}={value}" for name, value in given.items())


@either_way
def test_folder_and_open_descriptors_are_the_callers(cli, way):
    with open("side", "w") as side:
        code = f"import os; os.write({side.fileno()}, os.getcwdb())"
        cli(*way, *python(code), pass_fds=[side.fileno()])
    assert Path("side").read_text() == os.getcwd()


@pytest.mark.skipif(IMITATES_MACOS, reason="macOS reopens a socket through /dev/stderr, and Linux does not")
def test_reopening_stderr_loses_nothing(cli):
    cli(*sh("echo a; echo x >/dev/stderr; echo y >/dev/stdout; echo b"))
    assert latest_log() == b"a\nx\ny\nb\n"


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize("env", [{}, AS_ON_MACOS], ids=["here", "macos"])
def test_node_exiting_at_once_loses_nothing(env):
    lines = 30_000 if env or IMITATES_MACOS else 56_000  # by default, Linux gives a socket 416 KiB at most
    code = f"process.stdout.write('0123456789\\n'.repeat({lines})); process.exit(3)"
    result = as_json("--json", "node", "-e", code, env=env)
    assert (result["exit"], result["bytes"]) == (3, 11 * lines)


@pytest.mark.parametrize("way", [[], ["--pty"], ["--tee"]])
def test_random_bytes_are_kept(cli, way):
    data = random.Random(2).randbytes(3 << 20)
    Path("data").write_bytes(data)
    done = cli(*way, "cat", "data", text=False)
    assert done.returncode == 0
    assert len(done.stdout.decode().encode()) <= 8000
    assert latest_log() == data
    assert "--tee" not in way or done.stderr == data


def test_pty_gives_a_terminal(cli):
    check = python("import os; print([os.isatty(fd) for fd in range(3)])")
    assert cli("--quiet", "--pty", *check).stdout == "[False, True, True]\n"
    assert cli("--quiet", *check).stdout == "[False, False, False]\n"


def test_nested_boundrun_behaves_as_alone(cli):
    inner = ["--name", "inner", *sh("seq 3; exit 7")]
    done = cli("--name", "outer", "--budget", 500, "--", *BOUNDRUN, *inner)
    assert done.returncode == 7
    assert "\n[output] [boundrun] exit 7" in done.stdout
    assert cli("show", "inner", "--raw").stdout == "1\n2\n3\n"


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_standard_streams(closed):
    done = subprocess.run([*sh(f'"$@" {closed}'), "sh", *BOUNDRUN, *sh("echo hi; exit 5")], timeout=DEADLINE_S)
    assert done.returncode == 5
    assert latest_log() == b"hi\n"


@pytest.mark.parametrize(
    "prepare",
    [
        lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD]),
    ],
    ids=["ignored", "blocked"],
)
def test_the_end_is_noticed_whatever_the_caller_did_to_sigchld(cli, prepare):
    assert cli(*python("raise SystemExit(9)"), preexec_fn=prepare).returncode == 9


@either_way
def test_every_reader_sees_the_end_of_stdin(cli, way):
    assert cli(*way, "--quiet", *sh("cat; cat; echo done"), input="given\n").stdout == "given\ndone\n"


@either_way
def test_input_that_the_command_does_not_read_is_left_for_the_next(way):
    loop = 'while read item; do "$@" -- sleep 0.1 >/dev/null; echo $item; done'
    done = subprocess.run(["sh", "-c", loop, "sh", *BOUNDRUN, *way], input="a\nb\nc\n", capture_output=True, text=True)
    assert done.stdout == "a\nb\nc\n"
