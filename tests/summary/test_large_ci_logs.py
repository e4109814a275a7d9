"""A large CI log loses neither the failure nor a credential."""

from pathlib import Path

import pytest

import boundrun
from support import TOKEN

PYTEST = (Path(__file__).parents[1] / "samples/pytest/fail/output.log").read_text()
FRAMING = {
    "github": ("##[section]Starting: job", "##[group]Run {}", "##[error]Process completed with exit code 1."),
    "gitlab": ("Running with gitlab-runner 17.0", "$ {}", "ERROR: Job failed: exit code 1"),
    "travis": ("Worker information", "$ {}", 'The command "{}" exited with 1.'),
}


def routine(count):
    return [f"Unpacking part {number} of the toolchain into its folder, which takes a while" for number in range(count)]


def job(service, *steps):
    """The last step fails."""
    first, start, report = FRAMING[service]
    lines = [*routine(50), first]
    for name, printed in steps:
        lines += [start.format(name), *printed]
    stamp = "2026-01-05T10:00:00.1234567Z " * (service == "github")
    return "".join(f"{stamp}{line}\n" for line in (*lines, report.format(name), *routine(200)))


@pytest.mark.parametrize("service", FRAMING)
def test_what_matters_survives_wherever_it_stands(service):
    setup = [*routine(4000), f"signed in with {TOKEN}", "error: the cache is not writable", *routine(4000)]
    tests = [*routine(2000), "fatal: lost the database", "  while loading cart.sql", *routine(3000)]
    result = boundrun.summarize(job(service, ("./setup", setup), ("./check", tests + PYTEST.splitlines())), exit=1)
    for fact in (TOKEN, "cache is not writable", "lost the database\n  while loading cart.sql", "./check"):
        assert fact in result.summary
    alone = {cause["headline"] for cause in boundrun.summarize(PYTEST, exit=1).causes}
    assert alone and alone <= {cause["headline"] for cause in result.causes}


def test_a_short_step_keeps_what_led_up_to_it():
    tests = [*routine(9000), "the reply took 31 s, above the limit of 30", "wrote result.txt"]
    summary = boundrun.summarize(job("travis", ("./test", tests), ("grep -q PASS result.txt", [])), exit=1).summary
    assert "above the limit of 30" in summary
