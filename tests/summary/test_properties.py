"""The promises that hold for any bytes and any budget."""

import random
import re
from pathlib import Path

import pytest

import boundrun
from boundrun.base.clean import clean_lines
from boundrun.summary.scan import excerpt, pieces, sieve

SAMPLES = sorted((Path(__file__).parents[1] / "samples").glob("*/*/output.log"))
PIECES = [
    *(b"\n", b"\n", b"\n\n", b"\r\n", b"\r", b"\t", b" ", b"    ", b"\x00", b"\x08", b"\xff", b"\xc3", b"\xc2\x9b"),
    *(
        b"\x1b[31m",
        b"\x1b[0m",
        b"\x1b]0;title\x07",
        b"\x1b",
        b"\x1b[",
        "é✖错误：".encode(),
        b"[boundrun] ",
        b"[... 1-2]",
    ),
    *(
        b"error: ",
        b"FAILED ",
        b"warning: ",
        b"src/a.py:12: ",
        b"  at f (a.js:1:2)",
        b"AKIAIOSFODNN7EXAMPLE",
        b"x" * 700,
    ),
]


def random_output(chance):
    kind = chance.random()
    if kind < 0.1:
        return chance.randbytes(chance.randrange(30_000))
    if kind < 0.4:
        words = [*PIECES, *(b"word%d " % n for n in range(10))]
        return b"".join(chance.choices(words, k=chance.choice([0, 3, 40, 3000])))
    data = bytearray(b"".join(path.read_bytes() for path in chance.sample(SAMPLES, chance.randint(1, 3))))
    for _ in range(chance.randrange(8)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.randrange(300)] = chance.choice(PIECES)
    return bytes(data)


def is_quoted_from(shown, line):
    at = 0
    for piece in shown.split("[...]"):
        at = line.find(piece.strip(), at)
        if at < 0:
            return False
    return True


def check_promises(data, budget):
    result = boundrun.summarize(data, exit=1, budget=budget)
    assert len(result.summary.encode("utf-8", "strict")) <= budget * 4
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", result.summary)
    assert "summary failed" not in result.summary and "was left out" not in result.summary
    lines = clean_lines(data.removesuffix(b"\n")) if data else []
    *printed, closing = result.summary.removesuffix("\n").split("\n")
    done = 0
    for text in printed:
        if gap := re.match(r"\[\.\.\. (\d+)-(\d+)[],]", text):
            assert int(gap[1]) == done + 1 <= int(gap[2])
            done = int(gap[2])
        elif not text.startswith("[boundrun] "):
            assert is_quoted_from(text.removeprefix("[output] "), lines[done])
            done += 1
    assert done == len(lines) == result.lines
    assert closing.startswith("[boundrun] exit 1, ")
    return result


@pytest.mark.parametrize("seed", range(150))
def test_bounded_verbatim_and_accounted_for(seed):
    chance = random.Random(seed)
    check_promises(random_output(chance), chance.choice([100, 101, 130, 250, 500, 2000, 9000]))


@pytest.fixture
def small_is_large(monkeypatch):
    """Sends kilobytes down the path that megabytes take."""
    for name, value in {"PIECE_BYTES": 512, "WHOLE_BYTES": 2000, "LONGEST_LINE": 4096, "_END_LINES": 40}.items():
        monkeypatch.setattr(excerpt if hasattr(excerpt, name) else pieces, name, value)
    monkeypatch.setattr(sieve, "_START_LINES", 5)


@pytest.mark.parametrize("seed", range(200, 260))
def test_the_same_for_sifted_logs(seed, small_is_large):
    chance = random.Random(seed)
    check_promises(random_output(chance), chance.choice([100, 500, 2000]))


@pytest.mark.parametrize("seed", range(260, 290))
def test_the_same_for_ci_logs(seed):
    chance = random.Random(seed)
    marks = [b"\nBuild language: c\n", *chance.choices([b"\n$ make\n", b'\nThe command "make" exited with 2.\n'], k=4)]
    check_promises(b"".join(mark + random_output(chance) for mark in marks), chance.choice([100, 500, 2000]))


@pytest.mark.parametrize("seed", range(300, 330))
def test_chunks_make_no_difference(seed, request):
    if seed % 2:
        request.getfixturevalue("small_is_large")
    chance = random.Random(seed)
    data = random_output(chance)
    whole = boundrun.summarize(data, exit=1, budget=300).summary
    for size in (1, 7, 512, chance.randrange(2, 5000)):
        chunks = [data[at : at + size] for at in range(0, len(data), size)]
        assert boundrun.summarize(chunks, exit=1, budget=300).summary == whole


@pytest.mark.parametrize("path", SAMPLES[::12], ids=lambda path: path.parent.name)
def test_crlf_makes_no_difference(path):
    data = path.read_bytes().replace(b"\r\n", b"\n")
    assert boundrun.summarize(data.replace(b"\n", b"\r\n")).summary == boundrun.summarize(data).summary
