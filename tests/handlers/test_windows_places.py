"""Places as tools print them on Windows: on a drive, with backslashes and spaces, and with CRLF."""

import json
import re
from pathlib import Path

import pytest

import boundrun

SAMPLES = Path(__file__).parents[1] / "samples"
# One of each way to write a place. Others' are read by the same rule.
CASES = (
    *("flake8/fail", "pylint/fail", "ruff/full", "ruff/concise", "rubocop/fail-emacs", "rspec/fail", "phpunit/fail"),
    *("biome/check-fail", "linker/ld-undefined", "rustc/errors-short", "shellcheck/gcc", "sphinx/nitpicky"),
)
FILLER = b"working\r\n" * 1000


def on_windows(path):
    return "C:\\Users\\Jo Doe\\" + path.removeprefix("./").lstrip("/").replace("/", "\\")


def places(data, case):
    causes = boundrun.summarize(data, exit=case["exit"], argv=case["argv"]).causes
    return [(cause["file"], cause["line"], cause["count"], cause["handler"]) for cause in causes]


@pytest.mark.parametrize("name", CASES)
def test_a_sample_moved_to_windows_has_the_same_causes(name):
    case = json.loads((SAMPLES / name / "case.json").read_text())
    text = (SAMPLES / name / "output.log").read_text(encoding="utf-8")
    before = places(text, case)
    files = sorted({file for file, line, *_ in before if file and line}, key=len, reverse=True)
    moved = re.sub(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, files))})", lambda match: on_windows(match[0]), text)
    expected = [(on_windows(file) if file in files else file, *rest) for file, *rest in before]
    assert files
    assert places(moved.replace("\n", "\r\n"), case) == expected


@pytest.mark.parametrize(
    ("line", "file"),
    [
        (r"C:\src\app.py:12: error: boom", r"C:\src\app.py"),
        (r"d:/src/app.py:12:5: error: boom", "d:/src/app.py"),
        (r"C:\Program Files (x86)\my app\a.xy:12:1: error: boom", r"C:\Program Files (x86)\my app\a.xy"),
        (r"\\server\share\app.xy:12: error: boom", r"\\server\share\app.xy"),
        (r"error: boom in file:///C:/src/app.js:12:3", "C:/src/app.js"),
        (r"app.cs(12,5): error CS1002: ; expected", "app.cs"),
        (r"C:\my src\app.cs(12,5): error CS1002: ; expected [C:\my src\app.csproj]", r"C:\my src\app.cs"),
        (r"src\app.xy(12,5): error: boom", r"src\app.xy"),
    ],
)
def test_a_place_is_read(line, file):
    result = boundrun.summarize(FILLER + line.encode() + b"\r\n" + FILLER, exit=1)
    assert (result.causes[0]["file"], result.causes[0]["line"]) == (file, 12)
    assert f"\n{line}\n" in result.summary


def test_a_librarys_frame_is_known_with_backslashes():
    log = r"""thread 'main' panicked at C:\Users\jo\.cargo\registry\src\index\serde-1.0\src\de.rs:80:5:
boom
stack backtrace:
   0: serde::de::read
             at C:\Users\jo\.cargo\registry\src\index\serde-1.0\src\de.rs:80
   1: app::main
             at .\src\main.rs:12
"""
    (cause,) = boundrun.summarize(FILLER + log.encode(), exit=101).causes
    (as_on_linux,) = boundrun.summarize(FILLER + log.replace("C:", "").replace("\\", "/").encode(), exit=101).causes
    assert (cause["line"], as_on_linux["line"]) == (12, 12)
