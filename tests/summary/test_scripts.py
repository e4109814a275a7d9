"""Which output of `sh -c SCRIPT` is content, and which is a tool's run."""

import pytest

from boundrun.base.settings import Settings
from boundrun.rules.catalogue import Catalogue
from boundrun.summary.engine import read, write
from boundrun.summary.rank.wishes import Wishes

NOTES = "".join(f"Step {n} of the release is to tag the branch.\n" for n in range(20))
RUN = (
    "".join(f"tests/test_a.py::test_sum[{n}] PASSED [ 50%]\n" for n in range(70))
    + "========== FAILURES ==========\n__________ test_tax __________\n\n"
    + ">       assert tax == 3\nE       assert 2 == 3\n\ntests/test_a.py:9: AssertionError\n"
    + "========== 1 failed, 70 passed in 0.31s ==========\n"
)


def read_as(script, text):
    return read([text.encode()], Catalogue(Settings(), ["sh", "-c", script]), exit=0)


@pytest.mark.parametrize("script", ["pytest | tail -80", "(cd a && pytest) 2>&1 | cat", "./check |&\n cat | head -90"])
def test_a_run_is_still_one_behind_head_or_tail(script):
    summary = write(read_as(script, RUN), Wishes(), 8000, 8000).text
    assert "assert 2 == 3" in summary and "1 failed, 70 passed" in summary and "PASSED" not in summary


@pytest.mark.parametrize(
    "script",
    ["cat old.log", "cat old.log | sort | tail -80", "cd a; echo log:; tail -80 old.log", "git show x | head -90"],
)
def test_a_log_that_is_only_read_is_content(script):
    reading = read_as(script, RUN)
    assert reading.is_content and write(reading, Wishes(), 8000, 8000).text == RUN


def test_content_beside_a_run_is_whole_if_it_fits_and_else_shares_the_room():
    reading = read_as("cat notes; pytest -v", NOTES + RUN)
    assert not reading.is_content and write(reading, Wishes(), 8000, 8000).text == NOTES + RUN
    summary = write(reading, Wishes(), 3000, 3000).text
    assert NOTES in summary and "assert 2 == 3" in summary and "PASSED" not in summary


@pytest.mark.parametrize("script", ["./fetch; cat notes", "./fetch | head -90"])
def test_an_unknown_command_alone_does_not_make_a_run(script):
    assert read_as(script, NOTES).is_content
