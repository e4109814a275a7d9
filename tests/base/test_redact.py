"""Credentials are verbatim by default, and masked wherever boundrun prints under `redact`."""

import pytest

from support import TOKEN, sh

SECRET = TOKEN[4:]
COMMAND = sh(f"echo 'error: refused {TOKEN}'; seq 3000; exit 1")
VIEWS = [
    "show",
    "show --json",
    "show --head 1",
    "show --head 1 --json",
    "show --grep refused",
    "show --cause 1",
    "show --follow",
    "list",
    "list --json",
]


@pytest.mark.parametrize("options", [[], ["--json"], ["--tee"], ["--pty"]])
def test_run(cli, options):
    assert SECRET in cli(*options, *COMMAND).stdout
    done = cli("--redact", *options, *COMMAND)
    assert "error: refused" in done.stdout
    assert SECRET not in done.stdout + done.stderr


@pytest.mark.parametrize("view", VIEWS)
def test_views(cli, view):
    cli(*COMMAND)
    assert SECRET in cli(*view.split()).stdout
    asked = cli(*view.split(), "--redact").stdout
    cli("prune", "--all")
    cli("--redact", *COMMAND)
    for printed in (asked, cli(*view.split()).stdout):
        assert "refused" in printed
        assert SECRET not in printed


def test_raw_is_never_masked(cli):
    cli("--redact", *COMMAND)
    assert TOKEN in cli("show", "--raw", "--redact").stdout


def test_tee_masks_a_credential_that_comes_in_two_writes(cli):
    done = cli("--redact", "--tee", *sh(f"printf 'key {TOKEN[:10]}'; sleep 0.3; printf '{TOKEN[10:]} end'"))
    assert (done.stderr[:4], done.stderr[-4:]) == ("key ", " end")
    assert TOKEN[10:] not in done.stderr


@pytest.mark.parametrize("words", [["--timeout", 0.5, *sh(f"sleep 90; : {TOKEN}")], [f"KEY={TOKEN}", "deploy"]])
def test_notes_that_quote_the_command(cli, words):
    assert SECRET in cli(*words).stdout
    assert SECRET not in cli("--redact", *words).stdout


@pytest.mark.parametrize("words", ["--lines 4:5", "--tail 3", "--tail 3 --follow", "--lines 4: --grep ."])
def test_selection_that_begins_inside_a_private_key(cli, words):
    body = "Qx7" * 21
    key = "-----{} PRIVATE KEY-----\n"
    cli("cat", input="start\n" + key.format("BEGIN") + f"{body}\n" * 5 + key.format("END"))
    plain, masked = (cli("show", *words.split(), *option).stdout for option in ([], ["--redact"]))
    assert body in plain
    assert masked == plain.replace(body, "[redacted]")
