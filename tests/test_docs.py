"""Every `boundrun ...` example in the README and the manual is run or parsed, and every relative link resolves."""

import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest

from boundrun.cli import SUBCOMMANDS, run
from support import as_json, boundrun, sh

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
RUN_ID = re.compile(r"ID|RUN|[AB]|[a-z]\d[a-z\d]{3}")
PLACEHOLDER = re.compile(r"\[?[A-Z]+[].]*|\.\.\.")
# These would start a browser, wait for a host's input, or never end.
ONLY_PARSED = {"--open", "--follow", "hook"}


def examples(page):
    """The arguments of each example, in a block or within a sentence, in the page's order."""
    text = FENCED.sub(lambda block: _commands_of(*block.groups()), page.read_text())
    for found in re.finditer(r"(?m)^ {4}(?:\$ )?boundrun (.+)|`(?:[^`\n]*(?:&& |\$\())?boundrun ([^`]+)`", text):
        line = re.split(r" {2,}| \\?[|>] |\)\"", found[1] or " ".join(found[2].split()))[0]
        yield shlex.split(line, comments=True)


def _commands_of(language, block):
    prompt = "$ " if language == "console" else ""
    lines = [line for line in block.splitlines() if line.startswith(prompt) and language in ("sh", "console", "")]
    return "".join(f"    {line}\n" for line in lines)


def parse(words):
    """Raises for what the command line would refuse. Of a synopsis, the words before its first placeholder count."""
    name, *rest = words
    if name not in SUBCOMMANDS:
        assert name.startswith(("-", "[")), f"{name} is not a subcommand"
        run._parse(words)
    elif name != "hook":
        parser = import_module(f"boundrun.cli.{name}").parser()
        literal = list(takewhile(lambda word: not PLACEHOLDER.fullmatch(word), rest))
        if literal == rest:
            parser.parse_args(rest)
        else:
            assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= set(re.findall(r"--[a-z-]+", parser.format_help()))


def make_project():
    """What the examples mention. Returns the ids of two runs of one command."""
    shutil.copy(ROOT / "examples" / "handler" / "migrate.sh", ".")
    Path("passed.log").write_text("compiling\ndone\n")
    Path("failed.log").write_text("compiling\na.c:1:1: error: no\n")
    script = ROOT / "examples" / "transcripts.py"
    subprocess.run([sys.executable, script, "example-transcripts"], check=True, capture_output=True)
    return failing_run(), failing_run()


def failing_run():
    return as_json("--json", *sh("seq 600; cat failed.log; exit 1"))["id"]


def can_run(words):
    if ONLY_PARSED & set(words) or any(PLACEHOLDER.fullmatch(word) for word in words):
        return False
    if words[0] == "read":
        return any(Path(word).is_file() for word in words[1:])
    return words[0] in SUBCOMMANDS or words[-1].startswith("./")  # other commands, such as `git push`, are the reader's


def expected_status(words):
    if words[0] not in SUBCOMMANDS:
        return subprocess.run(words[-1:], capture_output=True).returncode
    return int(words[words.index("--exit") + 1]) if "--exit" in words else 0


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_work(page):
    first, second = make_project()
    for written in examples(page):
        takes_run = written[0] in ("show", "diff", "handlers")
        ids = [(second if word == "B" else first) if takes_run and RUN_ID.fullmatch(word) else word for word in written]
        parse(ids)
        if ids == ["diff"]:
            failing_run()  # an earlier example's run may be the latest, and the only one of its command
        if can_run(ids):
            done = boundrun(*ids)
            assert done.returncode == expected_status(ids), (written, done.stdout, done.stderr)


def test_examples_are_found_in_each_form():
    page = Path("page.md")
    page.write_text(
        "Use `boundrun list\n--all`.\n\n    boundrun diff A B    two runs\n\n"
        "```console\n$ boundrun -- make\nboundrun says\n```\n```sh\nboundrun stats  # net\n```\n"
    )
    assert list(examples(page)) == [["list", "--all"], ["diff", "A", "B"], ["--", "make"], ["stats"]]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_relative_links_resolve():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\(([^):\s]+)\)", FENCED.sub("", page.read_text()))
    ]
    broken = []
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: {link}")
    assert links
    assert broken == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
