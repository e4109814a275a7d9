"""Example transcripts, and headless Chromium."""

import os
import runpy
import shutil
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

EXAMPLES = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "examples" / "transcripts.py")))
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


@pytest.fixture
def transcripts(scratch):
    """`add(NAME, PROMPT, STEPS)` and `add_examples()` write where Claude Code would."""
    folder = scratch.home / ".claude" / "projects" / "shop"

    def add(name, prompt, steps):
        EXAMPLES.save(folder, name, EXAMPLES.conversation(name, prompt, steps, datetime(2026, 3, 1, tzinfo=UTC)))

    return SimpleNamespace(add=add, add_examples=lambda: EXAMPLES.main(folder))


@pytest.fixture
def visit(scratch):
    """`visit(FILE, **page_options)` opens a file. The test fails if the page logs, throws or asks for anything."""
    api = pytest.importorskip("playwright.sync_api", reason="needs playwright: pip install '.[browser]'")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    complaints = []
    # Chromium puts a socket in TMPDIR, and a socket's path must be short.
    environment = {name: value for name, value in os.environ.items() if name != "TMPDIR"}
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE, env=environment)

        def open_file(path="boundrun-report.html", **options):
            url = Path(path).resolve().as_uri()
            page = browser.new_page(**options)
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("request", lambda request: request.url == url or complaints.append(request.url))
            page.goto(url)
            return page

        open_file.complaints = complaints
        yield open_file
        browser.close()
    assert complaints == []
