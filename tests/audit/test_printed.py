"""The ledger holds what was really printed, on every path, and claims a saving only where a model got the summary."""

import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

import boundrun
from support import BOUNDRUN, as_json, needs_linux, on_terminal, sh, started, until_exists, wait_for

FLOOD = sh("seq 20000; echo 'Error: it broke'; exit 1")
AGENT = {"CODEX_THREAD_ID": "c"}
OURS = shlex.join(BOUNDRUN)


def totals(*options):
    return as_json("stats", "--json", *options)["totals"]


def size(done):
    return len((done.stdout + done.stderr).encode())


@pytest.mark.parametrize("flags", [[], ["--json"], ["--quiet"], ["--tee"], ["--tee", "--json"], ["--tee", "--redact"]])
@pytest.mark.parametrize("command", [FLOOD, sh("echo hello")], ids=["long", "short"])
def test_a_run_counts_both_streams(cli, flags, command):
    done = cli(*flags, "--", *command, env=AGENT)
    found = totals()
    assert found["printed_bytes"] == size(done) == as_json("list", "--json")[0]["printed_bytes"]
    if "--tee" in flags:
        assert found["net_bytes"] == -len(done.stdout.encode())


def test_progress_notes_count():
    with started("--", *sh(f"seq 20000; {until_exists('go')}")) as process:
        note = process.stderr.readline()
        Path("go").touch()
        summary, later = process.communicate()
    assert note.startswith("[boundrun]")
    assert totals()["printed_bytes"] == len(note + summary + later)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_summarize_counts_and_claims_no_more_than_cat_would_deliver(cli, flags):
    Path("ci.log").write_text("line\n" * 9000)
    done = cli("summarize", "ci.log", "--exit", 1, *flags, env={"CLAUDE_CODE_SESSION_ID": "c"})
    assert (totals()["printed_bytes"], totals()["baseline_bytes"]) == (size(done), 2000)


LOOKS = [
    "show", "show --json", "show --head", "show --tail 3", "show --grep 77", "show --causes", "show --cause 1",
    "show --cause 9", "show --new", "show --lines 1:99 --raw", "show --path", "show --follow --tail 5",
    "show --until broke", "diff", "diff --json",
]  # fmt: skip


def test_every_later_look_is_subtracted(cli):
    cli(*FLOOD), cli(*FLOOD)
    net = totals()["net_bytes"]
    for look in LOOKS:
        printed = size(cli(*look.split()))
        net -= printed
        assert printed and totals()["net_bytes"] == net, look


def test_a_follow_that_is_ended_counts():
    with started("--", *sh(f"seq 500; {until_exists('go')}")) as run:
        wait_for(lambda: as_json("list", "--json"))
        with started("show", "--follow") as follow:
            printed = "".join(follow.stdout.readline() for _ in range(500))
            follow.terminate()
            assert follow.wait() == -signal.SIGTERM
        assert totals()["show_bytes"] == len(printed)
        Path("go").touch()
        run.wait()


@pytest.mark.parametrize(
    "env", [{}, *(pytest.param(one, marks=needs_linux("/proc")) for one in (AGENT, {"GEMINI_CLI": "1"}))], ids=str
)
@pytest.mark.parametrize("way", ["> out", "> out 2>&1", "> /dev/null"])
def test_a_summary_that_goes_to_a_file_saves_nothing(cli, monkeypatch, env, way):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    subprocess.run(sh(f"{OURS} -- {shlex.join(FLOOD)} {way}; {OURS} show --raw > log; true"), capture_output=True)
    found = as_json("stats", "--json")
    assert [found["totals"][key] for key in ("runs", "unclaimed_runs", "show_bytes", "net_bytes")] == [1, 1, 0, 0]
    assert "No saving is claimed for 1 run" in cli("stats").stdout


@needs_linux("/proc")
def test_behind_a_filter_a_cost_counts_and_a_saving_does_not(monkeypatch):
    monkeypatch.setenv("CODEX_THREAD_ID", "c")
    subprocess.run(sh(f"{OURS} -- {shlex.join(FLOOD)} | tail -1; {OURS} show --head 9 | cat"), capture_output=True)
    assert totals()["net_bytes"] == -18


def test_the_hosts_own_file_is_the_model(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "c")
    with open("call.output", "w") as file:
        subprocess.run(sh(f"{OURS} -- {shlex.join(FLOOD)}; {OURS} show --head; true"), stdout=file, stderr=file)
    assert totals()["net_bytes"] == 10_000 - Path("call.output").stat().st_size


@pytest.mark.parametrize("is_agent", [False, True])
def test_a_terminal_counts_only_under_an_agent(monkeypatch, is_agent):
    monkeypatch.setenv("PAGER", "cat")
    if is_agent:
        monkeypatch.setenv("CODEX_THREAD_ID", "c")
    printed = 0
    for words in (FLOOD, ["show", "--head"]):
        with on_terminal(*words) as terminal:
            printed += len(terminal.finish())
    assert totals()["net_bytes"] == (40_000 - printed) * is_agent


def test_a_python_call_prints_and_saves_nothing():
    assert boundrun.run(FLOOD).exit == 1
    assert [totals()[key] for key in ("runs", "printed_bytes", "net_bytes")] == [1, 0, 0]


def test_reads_are_counted_apart(cli):
    Path("a.py").write_text("def total():\n    return 1\n" * 50)
    printed = sum(size(cli("read", "a.py", *flags)) for flags in ([], ["--outline"], ["--lines", "1:2", "--json"]))
    found = as_json("stats", "--json")
    assert found["reads"] == {"count": 3, "file_bytes": 3 * 1300, "printed_bytes": printed}
    assert (found["totals"]["runs"], found["totals"]["net_bytes"]) == (0, 0)


def test_only_a_shortened_run_can_fall_short(cli):
    for words in (["--tee", *FLOOD], ["echo", "hello"]):
        cli(*words), cli("show", "--head")
    assert as_json("stats", "--json")["fell_short"] == []


def test_runs_are_selected_by_time_and_project_after_their_logs_are_gone(cli):
    for folder in ("shop", "shop/api", "shop-2"):
        Path(folder).mkdir()
        between = time.strftime("%Y-%m-%d %H:%M:%S") + f".{int(time.time() % 1 * 1e6):06}"
        cli("echo", "hello", cwd=folder)
    cli("prune", "--all")
    selections = (["--project", "shop"], ["--since", between], ["--until", between], ["--until", "yesterday"])
    assert [totals(*options)["runs"] for options in selections] == [2, 1, 2, 0]


def test_a_ledger_of_the_first_release_is_placed_by_the_runs_that_are_left(cli, scratch):
    cli("echo", "hello")
    ledger = next((scratch.state / "ledger").iterdir())
    old = "\t".join(ledger.read_text().split("\t")[:8])
    ledger.write_bytes(f"\ufeff{old}\r\n\r\n1\trun\tgone1\tmake\t\t900\t900\t100\r\n".encode())
    assert totals()["runs"] == totals("--since", "today")["runs"] == 2
    found = as_json("stats", "--json", "--project", ".")
    assert (found["totals"]["runs"], found["unplaced_runs"]) == (1, 1)
