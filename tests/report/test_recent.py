"""A recent run shows what its reader got, or says that this is not it."""

import pytest
from wrap.conftest import route  # noqa: F401

from boundrun.base.settings import Settings
from boundrun.report.recent import recent_runs
from support import sh

FLOOD = sh("seq 20000; echo 'Error: it broke'; exit 1")


def latest():
    return recent_runs(Settings(), None, None, None)[0][0]


def test_the_summary_is_the_one_that_was_printed(cli):
    for _ in range(2):
        printed = cli("--budget", 150, "--keep", "^777$", *FLOOD).stdout
    assert "\n777\n" in printed
    assert (latest().caption, latest().text) == ("The summary as it was given:", printed)


def test_a_run_of_an_earlier_release_says_that_its_summary_is_new(cli, scratch):
    cli(*FLOOD)
    next(scratch.state.glob("runs/*.summary")).unlink()
    assert latest().caption.startswith("This is not what the agent got") and "Error: it broke" in latest().text


def test_a_log_too_large_to_mask_says_so(cli):
    cli("seq", 400_000)
    assert "not what the agent got" in latest().caption and "too large" in latest().caption


@pytest.mark.parametrize("route", [("codex", "bash")], indirect=True)
def test_a_hosts_calls_show_their_note_or_that_there_was_none(route):  # noqa: F811
    note = route.run("suite 2>&1 | tail -1")[2]
    assert note and latest().text == note
    route.run("green | tail -1")
    assert latest().text == "" and "added nothing" in latest().caption
    route.run("brief 1")
    assert latest().text == "" and "no summary" in latest().caption
