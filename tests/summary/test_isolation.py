"""The engine is pure, and a fault in it or in a handler costs one note."""

import re
from pathlib import Path

import boundrun
from boundrun import summary
from boundrun.handlers import CUES, pytest
from boundrun.summary import engine

SOURCES = sorted(Path(summary.__file__).parent.rglob("*.py"))
LOG = (Path(__file__).parents[1] / "samples/pytest/fail-tb-native/output.log").read_bytes()
# Handlers whose names are also plain words.
ORDINARY = {"file", "find", "tree", "next", "make", "go", "json", "black", "configure", "linker", "tap"}


def test_it_names_no_tool():
    names = re.compile(rf"\b(?:{'|'.join(sorted(set(CUES) - ORDINARY))})\b", re.IGNORECASE)
    assert {path.name: found for path in SOURCES if (found := names.findall(path.read_text()))} == {}


def test_a_broken_handler_costs_a_note(monkeypatch):
    monkeypatch.setattr(pytest.HANDLER, "noise", "(unclosed")
    text = boundrun.summarize(LOG, exit=1).summary
    assert text.count("[boundrun] handler pytest was left out") == 1
    assert "KeyError: 'pt'" in text


def test_a_broken_engine_leaves_the_last_lines(monkeypatch):
    monkeypatch.setattr(engine, "write", lambda *args, **options: 1 / 0)
    result = boundrun.summarize(LOG, exit=1, budget=200)
    assert len(result.summary.encode()) <= 800
    assert "3 failed" in result.summary and "ZeroDivisionError" in result.summary
    assert result.lines == LOG.count(b"\n")
