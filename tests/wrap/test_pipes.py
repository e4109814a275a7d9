"""A pipeline that ends in filters is watched, never changed."""

import os
import random
import re
import signal
from pathlib import Path

import pytest
from wrap.routes import ERROR, each_route, each_shell, program

from boundrun.store import faults
from boundrun.wrap.pipes import Shape
from support import TOKEN, Terminal, as_json, until_exists, wait_for

LAST_TWO = "case 8999 passed\ncase 9000 passed\n"
PYTEST = (Path(__file__).parents[1] / "samples/pytest/fail/output.log").read_text()


@pytest.fixture(autouse=True)
def no_fault():
    yield
    assert faults.recent() == []


@each_route
def test_the_note_has_the_status_the_error_and_the_way_back(route, cli):
    status, output, note, _ = route.run('suite 2>&1 | tail -2; echo "status=$?"')
    assert (status, output) == (0, LAST_TWO + "status=0\n")
    assert note.startswith("[boundrun] `suite` ended with exit 3. `tail` left out:\n") and ERROR in note
    assert len(note) <= 2000 and "case 9000" not in note
    run = re.search(r"All 9000 lines: boundrun show (\w+)\n\Z", note)[1]
    assert cli("show", run, "--lines", 6000).stdout == ERROR + "\n"
    assert [(one["id"], one["argv"], one["exit"]) for one in as_json("list", "--json")] == [(run, ["suite"], 3)]


@each_route
def test_what_passes_or_is_content_gets_no_note(route):
    Path("notes.txt").write_text("Error: one\ntwo\n")
    assert route.run("green | tail -2") == (0, LAST_TWO, "", "")
    assert route.run("cat notes.txt missing 2>&- | tail -1") == (0, "two\n", "", "")
    assert route.run("yes | head -2") == (0, "y\ny\n", "", "")


@each_route
def test_a_file_and_a_variable_get_their_bytes_alone(route):
    _, output, note, _ = route.run('suite 2>&1 | tail -2 > last.txt; n=$(suite | grep -c passed); echo "[$n]"')
    assert (output, Path("last.txt").read_text()) == ("[8999]\n", LAST_TWO)
    assert ERROR in note


@each_shell
@pytest.mark.parametrize(
    "command",
    [
        "mkdir app && cd app && suite 2>&1 | grep FAIL | head -20",
        "(cd . && suite) 2>&1 | tail -2",
        "( suite | tail -2 )",
        "suite |& tail -2",
        "timeout 60 suite | egrep 'case 1 '",
        "CI=1 env A=b suite | tee all.log | sed -n 1,2p",
        "echo y | suite | wc -l",
        "for n in 1; do if true; then suite | tail -1; fi; done",
        "set -euo pipefail; suite | tail -1",
        "suite <<'END' |\nit's | tail\nEND\n  tail -1 # it's",
        "sleep 0 & suite \\\n  | head -1",
    ],
)
def test_shapes_that_agents_write(route, command):
    _, _, note, errors = route.run(command)
    assert "exit 3" in note and ERROR in note and not errors


@each_shell
def test_several_pipelines_share_one_note_of_2000_bytes(route, scratch):
    program(
        scratch.tmp / "many",
        'for n in a b c d e f g h i j k; do seq -f "Error: $1 $n$n$n is wrong, %0150g" 2; done; exit 1',
    )
    _, output, note, _ = route.run("many x | wc -l; green | tail -2; many y | wc -l; printf end")
    assert output.endswith(LAST_TWO + output.split()[0] + "\nend\n")
    assert len(note) <= 2000 and "Error: x" in note and "Error: y" in note and "green" not in note


@each_shell
def test_the_note_repeats_no_line_and_tells_of_a_failure_with_exit_0(route, scratch):
    Path("log").write_text(PYTEST)
    program(scratch.tmp / "tests", "cat log")
    _, output, note, _ = route.run("tests | grep '^E '")
    assert "ended with exit 0" in note and output
    assert not set(output.splitlines()) & set(note.splitlines())
    assert route.run("tests | tail -1000")[1:3] == (PYTEST, "")


@each_shell
def test_when_all_got_through_only_the_status_is_told(route):
    assert re.fullmatch(
        r"\[boundrun\] `brief 2` ended with exit 2.\n[^\n]*show \w+\n", route.run("brief 2 2>&1 | tail")[2]
    )


@each_shell
def test_a_server_behind_head_is_ended_and_said_to_be_cut_short(route, scratch):
    program(scratch.tmp / "serve", "while echo GET /; do sleep 0.05; done")
    status, output, note, _ = route.run("serve | head -2")
    assert (status, output) == (0, "GET /\nGET /\n")
    assert "cut short when `head` stopped reading" in note


@each_shell
def test_a_call_that_is_stopped_tells_the_last_words(route, scratch):
    program(scratch.tmp / "stuck", f"echo waiting for the lock; {until_exists('never')}")
    with route.start("stuck | tail -5 > /dev/null") as process:
        wait_for(lambda: any(log.stat().st_size for log in scratch.state.glob("logs/*")))
        process.send_signal(signal.SIGTERM)
        printed = process.communicate()[0]
    assert "stopped by SIGTERM" in printed and "waiting for the lock" in printed


@each_shell
def test_on_a_terminal_the_other_commands_still_see_one(route):
    ours, theirs = os.openpty()
    with route.start("suite | tail -1; test -t 1 && echo terminal", stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        printed = Terminal(ours, process).finish().decode()
    os.close(ours)
    assert printed.startswith("case 9000 passed\nterminal\n[boundrun] `suite`") and ERROR in printed


@each_shell
def test_the_hosts_own_function_stays_the_filter(route):
    Path("own").write_text('grep() { echo mine; command grep "$@"; }\n')
    _, output, note, _ = route.run(". ./own; suite | grep 'case 7 '")
    assert output == "mine\ncase 7 passed\n" and ERROR in note


@each_shell
def test_without_a_store_the_note_has_no_id(route, scratch):
    note = route.run("suite | tail -1", env={"BOUNDRUN_HOME": "/dev/null/x", "TMPDIR": "/dev/null/y"})[2]
    assert ERROR in note and "boundrun show" not in note


@each_shell
def test_switches_and_redaction(route):
    for command in ("BOUNDRUN=off suite | tail -1", "suite | tail -1 # x\nexport BOUNDRUN=off"):
        assert route.run(command)[2] == ""
    assert route.run("suite | tail -1", env={"BOUNDRUN_WATCH_PIPES": "no"})[2] == ""
    assert len(route.run("suite | tail -1", env={"BOUNDRUN_BUDGET": "100"})[2]) in range(1, 401)
    note = route.run(f"sh -c 'echo Error: {TOKEN}; exit 1' | wc -l", env={"BOUNDRUN_REDACT": "1"})[2]
    assert "Error: " in note and TOKEN[:12] not in note


@pytest.mark.parametrize("route", [("claude-code", "bash")], indirect=True)
def test_the_note_survives_where_the_host_would_cut(route):
    with open("output", "w") as file:
        route.start("suite | grep -v Error", stdout=file).wait()
    printed = Path("output").read_text()
    assert len(printed) <= 8000 and "`suite` ended with exit 3" in printed and ERROR in printed
    assert as_json("stats", "--json")["totals"]["printed_bytes"] == len(printed)  # the note counts once


@pytest.mark.parametrize("route", [("codex", "bash")], indirect=True)
def test_a_piped_run_is_compared_counted_and_briefed(route, cli):
    note = route.run("suite 2>&1 | tail -1")[2]
    route.run("green | tail -1")
    totals = as_json("stats", "--json")["totals"]
    assert (totals["piped_runs"], totals["hidden_failures"], totals["net_bytes"]) == (2, 1, -len(note))
    assert "1 unchanged" in route.run("suite")[1]
    route.run("suite | head -1")
    assert re.search(r"Failed: `suite` exit 3.*10\.05", cli("brief").stdout)


@pytest.mark.parametrize(
    "script",
    [
        "case $x in a) make | tail ;; esac",
        "f() { make | tail; }; f",
        "set -x; make | tail",
        "trap 'echo $?' ERR; make | tail",
        "make | tail &",
        "make | python report.py",
        "echo 'make | tail'",
        "cat <<END\nmake | tail\nEND",
        "x=$(make | tail)",
        "make | tail 'open",
        "git -C app log --oneline | head",
        "make || tail log",
        "(" * 5000 + "make | tail",
    ],
    ids=lambda script: script[:30],
)
def test_what_is_not_sure_or_not_such_a_pipeline_is_left_alone(script):
    assert Shape(script).watched == []


def generated(rng, depth=0):
    def pipeline():
        producer = rng.choice(
            [f"{before}brief {rng.choice('012')}" for before in ("", "", "A='x y' ", "timeout 60 ", "true | ")]
            + ["(brief 0; brief 4)", "{ brief 5 && brief 0; }", "missing-program", "sh -c 'echo a; kill -TERM $$'"]
            + ['brief "$(echo 1 | tr 1 6)"', "brief $?", "green", "(set -e; brief 1; brief 0)"]
        )
        pipe = rng.choice([" | ", "|", " 2>&1 | ", " |& ", " 2>/dev/null |\n "])
        choices = ["tail -2", "grep ok", "grep -c 'a|b'", "sed -n 2p", "egrep -v one", "tee -a copy", "wc -l", "sort"]
        filters = " | ".join([*rng.sample(choices, rng.randint(1, 3)), *["tail -3"] * (producer == "green")])
        line = rng.choice(["", "", "", "! "]) + producer + pipe + filters + rng.choice(["", "", " >> out", " > last"])
        return line + rng.choice(["", '; echo "$? ${PIPESTATUS[*]-}${pipestatus[*]-}"'])

    def step():
        forms = ["( {} )", "if {}; then echo yes; else echo no; fi", 'v=$({}); echo "$v"', "for n in 1 2; do {}; done"]
        return (
            rng.choice(forms).format(generated(rng, 1).replace("(", "( "))
            if not depth and rng.random() < 0.3
            else pipeline()
        )

    options = "" if depth else rng.choice(["", "", "set -o pipefail; ", "set -e; ", "set -euo pipefail\n"])
    return (
        options + step() + "".join(rng.choice([" && ", " || ", "; ", "\n"]) + step() for _ in range(rng.randint(0, 2)))
    )


@pytest.mark.parametrize(
    "route",
    [(host, shell) for host in ("claude-code", "opencode") for shell in ("bash", "zsh")],
    indirect=True,
    ids="-".join,
)
def test_generated_pipelines_give_the_same_bytes_files_and_statuses(route):
    def observed(script, is_on):
        status, output, note, errors = route.run(script, is_on=is_on)
        files = {path.name: path.read_text() for path in Path().iterdir()}
        for name in files:
            os.unlink(name)
        notes.append(note)
        return status, output, errors, files

    rng, notes = random.Random(f"{route.host.name} {os.path.basename(route.shell)}"), []
    for _ in range(int(os.environ.get("PYTEST_ROUNDS", 15))):
        script = "exec 2>>errors; " * (route.host.name == "claude-code") + generated(rng)  # one pipe would race
        assert observed(script, True) == observed(script, False), script
    assert sum(map(bool, notes)) >= 5
