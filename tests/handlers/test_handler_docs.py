"""docs/handlers.md against the handlers and their samples."""

import inspect
import json
import re
from pathlib import Path

from boundrun.handlers import CUES
from boundrun.summary.rules import Block, Handler

ROOT = Path(__file__).parents[2]
BUILT_IN, FORMAT = (ROOT / "docs/handlers.md").read_text().split("## Your own handler")


def test_every_handler_is_listed():
    cells = re.findall(r"(?m)^\| .* \| ([a-z].*) \|$", BUILT_IN)
    assert sorted(", ".join(cells).split(", ")) == sorted(CUES)


def test_every_handler_with_written_samples_is_named():
    cases = (ROOT / "tests/samples").glob("*/*/case.json")
    written = {case.parents[1].name for case in cases if json.loads(case.read_text())["source"] == "written"}
    assert set(re.findall(r"`(\w+)`", BUILT_IN.partition("wrote the outputs")[2])) == written


def test_every_field_is_explained():
    fields = {*inspect.signature(Handler).parameters, *inspect.signature(Block).parameters} - {"name", "blocks"}
    assert set(re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^\|[^|]*", FORMAT)))) == fields
