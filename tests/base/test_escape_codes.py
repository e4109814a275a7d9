"""What a command prints cannot steer the terminal of whoever reads it later."""

import re
from pathlib import Path

import pytest

# Clear the screen, set the title and the clipboard, a string that never ends, a reset, 8-bit codes, right-to-left.
CODES = [
    *(b"\x1b[2J", b"\x1b]0;title\x07", b"\x1b]52;c;aGk=\x1b\\", b"\x1bPq", b"\x1bc", b"\x1b\x1b[m[2J", b"\x07\x08"),
    *(b"\x9b2J", "\x9b2J".encode(), b"\xc2\x00\x9b2J", "\u202e".encode()),
]
FAILURES = b"".join(b"src/a.c:%d:1: error: no such name %s\n" % each for each in enumerate(CODES, 1))
SELECTIONS = [[], ["--head=20"], ["--tail=20"], ["--lines=1:20"], ["--grep=error", "-C1"], ["--cause=1"], ["--follow"]]


@pytest.mark.parametrize("padding", [0, 3000], ids=["whole", "summarised"])
def test_only_raw_lets_escape_codes_out(cli, padding):
    log = FAILURES + b"fine\n" * padding + FAILURES
    Path("log").write_bytes(log)
    commands = [["sh", "-c", "cat log; exit 1", "\x1b[2J\x9b2J"], *(["show", *each] for each in SELECTIONS), ["list"]]
    for command in commands:
        done = cli(*command, text=False)
        printed = (done.stdout + done.stderr).decode()
        assert "no such name" in printed or (command == ["list"] and "cat log" in printed)
        assert not re.findall(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", printed), command
    assert cli("show", "--raw", text=False).stdout == log
