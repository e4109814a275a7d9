"""`boundrun read` on a first read: whole files, parts, and files that are not plain text."""

import os
import shlex
from pathlib import Path

import pytest

from support import TOKEN, as_json

CODE = "class Cart:\n    def total(self):\n        return 1\n\n\nclass Order:\n    def total(self):\n        return 2\n"
ROWS = "".join(f"row {n} of a table, café\n" for n in range(3000))


def test_a_file_is_whole_up_to_the_bound_of_show(cli):
    text = "def f():\n" + "    pass #\n" * 2181
    assert len(text) == 24_000
    Path("a.py").write_text(text)
    assert cli("read", "a.py").stdout == text
    Path("a.py").write_text(text + "\n")
    assert cli("read", "a.py").stdout.startswith("1-2182 def f()\n[boundrun] outline of 2183 lines")
    assert cli("read", "a.py", "--full").stdout == text + "\n"


@pytest.mark.parametrize("name", ["rows.txt", "-it's here.txt"])
def test_a_long_file_without_an_outline_can_be_followed_to_its_end(name):
    Path(name).write_text(ROWS)
    read, got = as_json("read", "--json", "--", name), []
    assert read["kind"] == "start"
    while True:
        assert len(read["text"].encode()) <= 24_000
        got += [line for line in read["text"].splitlines(True) if not line.startswith("[boundrun]")]
        if not read["more"]:
            break
        read = as_json(*shlex.split(read["more"])[1:])
    assert "".join(got) == ROWS


def test_symbols_are_found_by_a_plain_or_a_qualified_name(cli):
    Path("a.py").write_text(CODE)
    one = "    def total(self):\n        return 2\n[boundrun] Order.total, lines 7-8 of 8\n"
    for name in ("Order.total", "Order::total", "order.total()"):
        assert cli("read", "a.py", "--symbol", name).stdout == one
    both = cli("read", "a.py", "--symbol", "total").stdout
    assert both.endswith("return 1\n[boundrun] Cart.total, lines 2-3 of 8\n" + one)


def test_matches_that_are_too_long_together_are_listed(cli):
    Path("a.py").write_text(CODE.replace("return", "# " + "." * 200 + "\n        return"))
    printed = cli("read", "a.py", "--symbol", "total", "--budget", 100).stdout
    assert printed.startswith("2-4 Cart.total\n8-10 Order.total\n[boundrun] 2 symbols match")


@pytest.mark.parametrize("lines", ["2:3", "2-3"])
def test_lines(cli, lines):
    Path("a.py").write_text(CODE)
    assert cli("read", "a.py", "--lines", lines).stdout == CODE[12:50] + "[boundrun] lines 2-3 of 8\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.py"], "missing.py: No such file"),
        (["."], "is a folder"),
        (["fifo"], "is a pipe"),
        (["/dev/zero"], "device"),
        (["huge.log"], "larger than 64 MB"),
        (["a.py", "--symbol", "totl"], "did you mean Cart.total?"),
        (["a.py", "--lines", "9:"], "has only 8 lines"),
        (["a.py", "--lines", "x"], "takes A:B"),
        (["a.py", "--full", "--outline"], "cannot be combined"),
        (["a.py", "--budget", "5"], "from 100"),
        (["bad.py", "--symbol", "f"], "syntax error at line 1"),
    ],
)
def test_a_mistake_gets_one_line(cli, words, message):
    Path("a.py").write_text(CODE)
    Path("bad.py").write_text("def f(:\n")
    os.mkfifo("fifo")
    with open("huge.log", "wb") as file:
        file.truncate((64 << 20) + 1)
    done = cli("read", *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("name", "data", "answer"),
    [
        ("a.png", b"\x89PNG\0\0" * 9, "a binary file"),
        ("a.js", b"var a=function(){};" * 3000, "minified"),
        ("a.py", b"x = 1\n" * 5000 + b"def f(:\n", "syntax error at line 5001"),
        ("a.py", b"", "the file is empty"),
    ],
    ids=["binary", "minified", "unparsable", "empty"],
)
def test_an_odd_file_gets_a_clear_answer(cli, name, data, answer):
    Path(name).write_bytes(data)
    for options in ([], ["--outline"]):
        done = cli("read", name, *options)
        assert done.returncode == 0
        assert answer in done.stdout
        assert len(done.stdout) <= 8000


@pytest.mark.parametrize("options", [[], ["--outline"], ["--lines", "2:"], ["--symbol", "é" * 300], ["--symbol", "g"]])
@pytest.mark.parametrize("name", ["a.py", "n" * 90 + ".py", "n" * 200 + ".txt.py"])
def test_a_given_budget_bounds_every_view(cli, name, options):
    long = f"def {'é' * 300}():\n    return '{'é' * 900}'\n"
    Path(name).write_text("".join(f"import module{n}\n" for n in range(99)) + long + "def g(): ...\n" * 3000)
    done = cli("read", name, "--budget", 100, "--redact", *options)
    assert done.returncode == 0
    assert 100 < len(done.stdout.encode()) <= 400


def test_windows_files_read_as_clean_ones(cli):
    Path("a.py").write_bytes(b"\xef\xbb\xbf" + CODE.replace("\n", "\r\n").encode())
    assert cli("read", "a.py", text=False).stdout == CODE.encode()


def test_control_characters_and_stray_bytes_are_spelt_out(cli):
    Path("a.txt").write_bytes(b"\x1b[2Jrm x\recho caf\xe9 \xc2\x9b \xe2\x80\xae\tend\n")
    assert cli("read", "a.txt").stdout == "<U+001B>[2Jrm x<U+000D>echo caf\\xe9 <U+009B> <U+202E>\tend\n"


@pytest.mark.parametrize("options", [[], ["--full"], ["--outline", "--json"], ["--lines", "1"], ["--symbol", "f"]])
def test_redact_masks_every_view(cli, options):
    Path("a.py").write_text(f"def f(key='{TOKEN}'): ...\n")
    assert TOKEN in cli("read", "a.py", *options).stdout
    masked = cli("read", "a.py", *options, env={"BOUNDRUN_REDACT": "1"}).stdout
    assert TOKEN not in masked
    assert "[redacted]" in masked
