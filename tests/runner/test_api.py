"""boundrun.run and boundrun.summarize."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import boundrun
from support import TOKEN, is_alive, sh

LOG = "working\n" * 5000 + f"fatal error: {TOKEN} is refused\n" + "working\n" * 5000


@pytest.mark.parametrize("pty", [False, True])
def test_run_returns_a_result_and_leaves_the_caller_as_it_was(cli, capfd, pty):
    before = signal.getsignal(signal.SIGINT), psutil.Process().num_fds()
    result = boundrun.run(sh("echo hi; exit 3"), name="mine", pty=pty)
    assert (signal.getsignal(signal.SIGINT), psutil.Process().num_fds()) == before
    assert capfd.readouterr() == ("", "")
    assert (result.exit, result.lines, Path(result.log).read_text()) == (3, 1, "hi\n")
    assert str(result).startswith("hi\n[boundrun] exit 3")
    assert cli("show", "mine", "--path").stdout == result.log + "\n"


def test_missing_program_is_a_result():
    assert boundrun.run([Path("no-such-program")]).exit == 127


def test_run_from_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda status: boundrun.run(sh(f"exit {status}")).exit, range(8))) == list(range(8))


def test_timeout_spares_the_callers_other_children():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        assert boundrun.run(["sleep", "90"], timeout=0.2).exit == 124
        assert is_alive(other.pid)


@pytest.mark.parametrize(
    ("argv", "options", "said"),
    [("ls -l", {}, "list of words"), ([], {}, "list of words"), (["a\0"], {}, "NUL"), (["ls"], {"budget": 1}, "100")],
)
def test_bad_argument_raises(argv, options, said):
    with pytest.raises(ValueError, match=said):
        boundrun.run(argv, **options)


def test_summarize_takes_text_bytes_or_chunks_and_stores_nothing(scratch):
    data = LOG.encode()
    (summary,) = {boundrun.summarize(one, exit=1, budget=100).summary for one in (LOG, data, [data[:9], data[9:]])}
    assert TOKEN in summary
    assert len(summary) <= 400
    assert not scratch.state.exists()


def test_summarize_redacts_summary_and_causes():
    result = boundrun.summarize(LOG, redact=True)
    assert "is refused" in str(result.causes)
    assert TOKEN not in str(result.as_dict())
