"""Progress notes and colour, all inside the budget."""

import os
import re
from pathlib import Path

import pytest

from support import DEADLINE_S, TOKEN, on_terminal, python, sh, started, until_exists

FAILURES = 'for i in $(seq 400); do echo "src/m$i.c:$i: error: fault $(echo $i | tr 0-9 a-j) found"; done'


def first_note_and_rest(*args):
    with started(*args) as process:
        note = process.stderr.readline()
        Path("go").touch()
        out, later = process.communicate(timeout=DEADLINE_S)
    return note, later, out


def test_first_note_says_where_a_server_listens(cli):
    note, _, _ = first_note_and_rest(*sh(f"echo listening on port 4310; seq 50; {until_exists('go')}"))
    seconds, run_id = re.fullmatch(
        r"\[boundrun\] (\d+)s: listening on port 4310 \(boundrun show (\w+) --tail\)\n", note
    ).groups()
    assert int(seconds) >= 5
    assert cli("show", run_id, "--tail").stdout.endswith("49\n50\n")


def test_notes_are_masked_and_inside_the_least_budget():
    script = f"{FAILURES}; printf 'use {TOKEN}? '; {until_exists('go')}; exit 1"
    note, later, out = first_note_and_rest("--redact", "--budget", 100, *sh(script))
    assert ": use " in note
    assert TOKEN[-12:] not in note + out
    assert len((note + later).encode()) <= 100
    assert len((note + later + out).encode()) <= 400


def test_live_line_and_colour_fit_the_budget():
    with on_terminal("--budget", 200, *sh(f"{FAILURES}; {until_exists('go')}; exit 1")) as terminal:
        terminal.read_until(b"--tail)")
        Path("go").touch()
        printed = terminal.finish()
    notes, _, summary = printed.rpartition(b"\r\x1b[K")
    assert notes.startswith(b"\r\x1b[K[boundrun] ")
    assert b"\n" not in notes
    assert b"error: fault" in summary
    assert len(printed) <= 800


@pytest.mark.parametrize("budget", [100, 333, 2000])
def test_colour_fits_the_budget(budget):
    with on_terminal("--budget", budget, *sh(f"{FAILURES}; exit 1")) as terminal:
        printed = terminal.finish()
    assert b"[boundrun] exit 1" in printed
    assert len(printed) <= 4 * budget


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_colour_on_a_terminal_unless_refused(monkeypatch, no_colour):
    monkeypatch.setitem(os.environ, "NO_COLOR", no_colour)
    with on_terminal("false") as terminal:
        assert (b"\x1b[31m[boundrun] exit 1" in terminal.finish()) == (not no_colour)


def test_password_prompt_on_the_terminal_works_and_is_not_erased():
    code = "import getpass, threading; threading.Timer(6, lambda: open('/dev/tty', 'w').write('late')).start()\n"
    with on_terminal(*python(code + "print(len(getpass.getpass('Password: ')))")) as terminal:
        terminal.read_until(b"late")
        assert terminal.seen == b"Password: late"
        terminal.type(b"sesame\n")
        assert b"6\n" in terminal.finish()


def test_json_prints_no_notes(cli):
    done = cli("--json", "sleep", 5.5)
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 1)
