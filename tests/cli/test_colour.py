"""NO_COLOR, for each command that has colour or bold on a terminal."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import on_terminal, sh

STYLE = re.compile(rb"\x1b\[[\d;]*m")
TRANSCRIPTS = Path(__file__).resolve().parents[2] / "examples" / "transcripts.py"
FAILING = sh("echo 'a.c:1:1: error: no' | tee build.log; exit 1")


def printed(words):
    with on_terminal(*words) as terminal:
        return terminal.finish()


@pytest.mark.parametrize(
    "words",
    [FAILING, ["summarize", "build.log"], ["list"], ["stats"], ["config"], ["handlers"], ["init"], ["audit", "talks"]],
    ids=lambda words: words[0],
)
def test_no_color_takes_every_style_off(cli, monkeypatch, words):
    cli(*FAILING)
    if "talks" in words:
        subprocess.run([sys.executable, TRANSCRIPTS, "talks"], check=True, capture_output=True)
    assert STYLE.search(printed(words))
    monkeypatch.setenv("NO_COLOR", "1")
    assert not STYLE.search(printed(words))
