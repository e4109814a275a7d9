"""Tools that run other tools."""

import json
from pathlib import Path

import boundrun

BUILD = "".join(f"gcc -O2 -Wall -c -o part{n}.o part{n}.c\n" for n in range(100)) + "gcc -o depot *.o\n"


def summary_of(text, *argv):
    return boundrun.summarize(text, exit=0, argv=list(argv)).summary


def test_a_build_with_no_totals_can_pass():
    summary = summary_of(BUILD, "make", "-j2")
    assert "gcc -o depot" in summary and summary.count("gcc") < 10


def test_a_swallowed_error_in_such_a_build_is_shown():
    assert "Error: no licence" in summary_of(BUILD + "Error: no licence\n" + BUILD, "make")


def test_what_make_was_asked_to_print_stays_whole():
    targets = "".join(f"target{n}    builds part {n} of the depot\n" for n in range(100))
    assert summary_of(BUILD, "make", "-n").startswith(BUILD)
    assert summary_of(targets, "make", "help").startswith(targets)


def test_content_under_a_silent_runner_is_still_content():
    text = json.dumps({f"part{n}": {"size": n, "tags": ["a", "b"]} for n in range(400)}, indent=2)
    assert summary_of(text, "make", "dump") == summary_of(text, "./dump")


def test_a_failed_step_is_looked_for_in_its_own_stream():
    log = (Path(__file__).parents[1] / "samples/turbo/colour-continue/output.log").read_bytes()
    summary = boundrun.summarize(log, exit=1, budget=300).summary
    assert "> @shop/ui@1.0.0 test" in summary and "> @shop/core@1.0.0 test" not in summary
