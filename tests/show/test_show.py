import json
import shlex
from pathlib import Path

import pytest

from support import DEADLINE_S, as_json, latest_log, on_terminal, sh, started, until_exists, wait_for


def numbers(first, last):
    return "".join(f"{number}\n" for number in range(first, last + 1))


@pytest.mark.parametrize("ending", ["\n", ""])
def test_selections(cli, ending):
    cli("summarize", "-", "--exit", 1, input=numbers(1, 100).rstrip() + ending)
    for words, expected in {
        "--lines 3:5": numbers(3, 5),
        "--lines 90-92": numbers(90, 92),
        "--lines 99:": numbers(99, 100),
        "--lines 7": "7\n",
        "--head 2": numbers(1, 2),
        "--tail 2": numbers(99, 100),
        "--tail 0": "",
        "--tail 1 --raw": "100" + ending,
        "--grep ^50$ -C 1": "49-49\n50:50\n51-51\n",
    }.items():
        done = cli("show", *words.split())
        assert (done.returncode, done.stdout, done.stderr) == (0, expected, ""), words


def test_run_by_id_prefix_name_or_latest_of_the_project(cli, scratch):
    first = as_json("--json", "--name", "unit", "echo", "first")
    assert cli("show", first["id"][:2], "--raw").stdout == "first\n"
    cli("echo", "second")
    cli("echo", "elsewhere", cwd=scratch.tmp)
    assert cli("show", first["id"], "--path").stdout == first["log"] + "\n"
    assert cli("show", "unit", "--raw").stdout == "first\n"
    assert latest_log() == b"second\n"


@pytest.mark.parametrize(
    "words",
    [
        "nosuch",
        "../planted",
        "--grep (",
        "--grep (?r)1",
        "--follow --lines 1:2",
        "--lines x",
        "--lines 5:2",
        "--lines 99:",
        "--cause 9",
        "--head -1",
    ],
)
def test_mistake_gets_one_line(cli, scratch, words):
    result = as_json("--json", "seq", 5)
    (scratch.state / "planted.json").write_text(json.dumps({"id": "../planted", "log": result["log"]}))
    done = cli("show", *words.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith("[boundrun] ")


@pytest.mark.parametrize("selection", [["--lines", "1:"], ["--grep", ""], ["--grep", r"\d|" + "'" * 490]])
def test_long_selection_stops_with_the_command_that_continues_it(cli, selection):
    cli("seq", 6000)
    words, lines, pages = ["show", *selection], [], 0
    while words:
        page = cli(*words).stdout
        assert len(page.encode()) <= 24_000
        text, _, more = page.partition("[boundrun] stopped at 24,000 bytes. More: boundrun ")
        lines += text.split()
        words, pages = shlex.split(more), pages + 1
    assert pages > 1
    assert lines == [f"{n}:{n}" if "--grep" in selection else str(n) for n in range(1, 6001)]


def test_json_selection_continues_as_json(cli):
    cli("seq", 6000)
    page = as_json("show", "--head", 6000, "--json")
    assert as_json(*shlex.split(page["more"])[1:])["lines"][0]["number"] == page["lines"][-1]["number"] + 1


@pytest.mark.parametrize("words", ["", "--json", "--head 1", "--tail 999 --json", "--grep ошибка -C 5"])
def test_bound_holds_in_every_form(cli, words):
    names = [str(n).translate(str.maketrans("0123456789", "абвгдежзик")) for n in range(900)]
    cli("cat", input='я"' * 40_000 + "".join(f"\nsrc/{name}.c:1: error: ошибка {name * 30}" for name in names))
    assert 500 < len(cli("show", *words.split(), text=False).stdout) <= 24_000


def test_log_that_fits_is_shown_whole(cli):
    cli("seq", 4000)
    assert cli("show").stdout.startswith(numbers(1, 4000) + "[boundrun] exit 0")


def test_cause_opens_its_block(cli):
    result = as_json("--json", *sh("seq 3000; echo 'a.c:1:2: error: no such thing'; seq 3000; exit 1"))
    assert "no such thing" in json.dumps(result["causes"][0])
    assert "a.c:1:2: error: no such thing\n" in cli("show", "--cause", 1).stdout


@pytest.mark.parametrize(
    ("words", "first", "rest"),
    [([], "one\n", "two halves\n[boundrun] exit 3\n"), (["--grep", "o", "--raw"], "1:one\n", "2:two halves\n")],
)
def test_follow_prints_until_the_run_ends(words, first, rest):
    with started(*sh(f"printf 'one\\ntwo'; {until_exists('go')}; echo ' halves'; exit 3")):
        wait_for(latest_log)
        with started("show", "--follow", *words) as follower:
            assert follower.stdout.readline() == first
            Path("go").touch()
            assert follower.wait(DEADLINE_S) == 0
            assert follower.stdout.read() == rest


def test_pages_on_a_terminal(cli, monkeypatch):
    cli("seq", 9000)
    monkeypatch.setenv("PAGER", "cat > paged")
    with on_terminal("show") as terminal:
        assert terminal.finish() == b""
    assert Path("paged").read_text().startswith(numbers(1, 9000))


def test_pager_that_quits_early_causes_no_traceback(cli, monkeypatch):
    cli("seq", 90000)
    monkeypatch.setenv("PAGER", "head -1")
    with on_terminal("show") as terminal:
        assert terminal.finish() == b"1\n"
