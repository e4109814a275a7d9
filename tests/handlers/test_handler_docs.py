"""docs/handlers.md against the handlers and their samples."""

import importlib
import json
import re
from pathlib import Path

from boundrun.handlers import CUES

ROOT = Path(__file__).parents[2]
TABLES, SAMPLES = (ROOT / "docs/handlers.md").read_text().split("## Samples")


def test_every_handler_is_listed_with_its_docstring():
    listed = re.findall(r"(?m)^\| `(\w+)` \| (.+) \|$", TABLES)
    assert sorted(listed) == sorted(
        (name, importlib.import_module(f"boundrun.handlers.{name}").__doc__) for name in CUES
    )


def test_every_handler_with_written_samples_is_named():
    cases = (ROOT / "tests/samples").glob("*/*/case.json")
    written = {case.parents[1].name for case in cases if json.loads(case.read_text())["source"] == "written"}
    first_cells = "".join(re.findall(r"(?m)^\|[^|]*", SAMPLES))
    assert set(re.findall(r"`(\w+)`", first_cells)) == written
