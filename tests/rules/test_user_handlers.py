"""Handlers in TOML, and the `handlers` command."""

import json
import shutil
from pathlib import Path

import pytest

from support import TOKEN

EXAMPLE = Path(__file__).parents[2] / "examples/handler"
FILE = Path(".boundrun/handlers/migrate.toml")


@pytest.fixture(autouse=True)
def example(scratch):
    shutil.copytree(EXAMPLE, scratch.work, dirs_exist_ok=True)


def test_the_example_shrinks_its_tools_output_to_the_failure(cli):
    result = json.loads(cli("--json", "./migrate.sh").stdout)
    assert "applied 01" not in result["summary"] and "DROP COLUMN address" in result["summary"]
    assert [(cause["name"], cause["headline"]) for cause in result["causes"]] == [
        ("0137_split_address.sql", "because: view shipping_label depends on it")
    ]
    assert cli("show", "--cause", "1").stdout.splitlines()[0] == "HALT 0137_split_address.sql"
    assert cli("handlers", "test").stdout == "ok   migrate migrate.sample.txt\n"


def test_a_handler_in_the_users_settings_applies_everywhere(cli, scratch):
    scratch.state.mkdir()
    shutil.move(FILE.parent, scratch.state / "handlers")
    assert "applied 01" not in cli("./migrate.sh").stdout
    assert "applied 01" in cli("--handler", "none", "./migrate.sh").stdout


def test_a_file_as_windows_saves_it(cli):
    text = FILE.read_text().replace("noise", "Noise").replace('"build"', '"Build"')
    FILE.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert cli("handlers", "test").returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("'  because: '", "'(because'", "migrate.toml: blocks[1].headline: bad pattern"),
        ("noise =", "nosie =", "migrate.toml: nosie: unknown field; did you mean noise?"),
        ("'applied '", "7", "migrate.toml: noise: must be a text"),
        ('"build"', '"magic"', "migrate.toml: kind: must be one of"),
        ("start =", "end =", "blocks[1].start: every block needs one"),
        ('"migrate.sample.txt"', '"../../migrate.sh"', "samples[1].file: name a file in the handler's own folder"),
        ("[[blocks]]", "[[blocks", "migrate.toml: not valid TOML"),
        ("'applied '", r"'(?:.|..|...)*(?<!\))$'", "migrate.toml: noise: the pattern takes too long"),
    ],
)
def test_a_bad_handler_is_named_and_costs_only_a_note(cli, old, new, message):
    FILE.write_text(FILE.read_text().replace(old, new))
    done = cli("./migrate.sh")
    assert done.returncode == 3 and "view shipping_label" in done.stdout
    assert done.stdout.count(message) == 1
    tested = cli("handlers", "test")
    assert tested.returncode == 1 and message in tested.stdout


def test_a_sample_that_loses_its_fact_fails(cli):
    FILE.write_text(FILE.read_text().replace('"1 halted"', '"applied 0157"'))
    done = cli("handlers", "test", "migrate")
    assert done.returncode == 1 and "the summary lacks 'applied 0157'" in done.stdout


def test_new_writes_a_scaffold_that_passes_and_holds_no_credential(cli):
    shutil.rmtree(".boundrun")
    script = f"echo tool 1.2 {TOKEN}; seq 300 | sed 's/^/copied block /'; echo 'Error: \"disk\" [a] is full'; exit 1"
    run = json.loads(cli("--json", "sh", "-c", script).stdout)["id"]
    assert cli("handlers", "new", "copy", "--from", run).returncode == 0
    assert cli("handlers", "test").stdout == "ok   copy copy.sample.txt\n"
    assert not any(TOKEN in path.read_text() for path in FILE.parent.iterdir())
    assert "copy: noise" in cli("handlers", "explain", run).stdout
    assert "exists already" in cli("handlers", "new", "copy").stderr
    assert cli("handlers", "new", "../copy").returncode == 2


def test_explain_accounts_for_every_line(cli):
    cli("./migrate.sh")
    stretches = json.loads(cli("handlers", "explain", "--json").stdout)["stretches"]
    assert [number for one in stretches for number in range(one["range"][0], one["range"][1] + 1)] == [*range(1, 65)]
    fates = {(one["rule"].split(" (")[0], one["kept"]) for one in stretches}
    assert {("migrate: noise", False), ("migrate: blocks[1], error", True), ("migrate: totals", True)} <= fates


def test_the_list_has_the_users_and_the_built_in_ones(cli):
    listed = {row["name"]: row["origin"] for row in json.loads(cli("handlers", "--json").stdout)}
    assert listed["pytest"] == "built-in" and listed["migrate"].endswith("migrate.toml")
    assert "did you mean migrate?" in cli("--handler", "migrat", "true").stderr
