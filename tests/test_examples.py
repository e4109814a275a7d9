"""The example projects and the short name, used as the README says to use them."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
NODE_MODULES = EXAMPLES / "npm" / "node_modules"


@pytest.fixture(autouse=True)
def installed_programs(scratch, monkeypatch):
    """Puts this environment's `boundrun` and `pytest`, and `br`, first on PATH."""
    monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}:{EXAMPLES / 'bin'}:{os.environ['PATH']}")


def bash(line):
    return subprocess.run(["bash", "-c", line], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)


def copy_example(name):
    leftovers = shutil.ignore_patterns("node_modules", "__pycache__", ".pytest_cache")
    shutil.copytree(EXAMPLES / name, Path.cwd(), ignore=leftovers, dirs_exist_ok=True)


def check_failing_run(run, evidence, passing_test):
    """The summary has the evidence and not the passing test, which the printed `boundrun show` brings back."""
    assert run.returncode == 1, run.stdout + run.stderr
    for text in evidence:
        assert text in run.stdout
    assert passing_test not in run.stdout

    closing = re.fullmatch(r"\[boundrun\] exit 1, .* More: (boundrun show \w+) .*", run.stdout.splitlines()[-1])
    assert closing, run.stdout
    shown = bash(closing[1])
    assert shown.returncode == 0, shown.stderr
    for text in [*evidence, passing_test]:
        assert text in shown.stdout
    assert len(run.stdout) < len(bash(f"{closing[1]} --raw").stdout) / 3


def test_the_python_example_shows_both_faults():
    copy_example("python")
    evidence = [
        "test_vat_rounds_half_up",
        "AssertionError: assert Decimal('0.28') == Decimal('0.29')",
        "tests/test_cart.py:20",
        "test_small_orders_pay_shipping[nl-1]",
        "KeyError: 'nl'",
        "cart.py:31",
        "7 failed, 156 passed",
    ]
    check_failing_run(bash("boundrun -- pytest"), evidence, "test_vat_follows_the_country[fr-5]")


@pytest.mark.skipif(not NODE_MODULES.is_dir(), reason="jest is not installed: run `npm ci` in examples/npm")
def test_the_npm_example_shows_both_faults():
    copy_example("npm")
    Path("node_modules").symlink_to(NODE_MODULES)
    evidence = [
        "parseDuration › reads a fraction",
        "Expected: 5400",
        "Received: 3600",
        "test/duration.test.js:11",
        "pageOf › gives an empty page past the end",
        "TypeError: Cannot read properties of undefined (reading 'id')",
        "src/pages.js:4",
        "2 failed, 140 passed",
    ]
    check_failing_run(bash("boundrun -- npm test"), evidence, "reads 45m as seconds")


def test_the_short_name_keeps_arguments_and_status_under_bash_c():
    run = bash(shlex.join(["br", "sh", "-c", 'printf "<%s>\\n" "$@"; exit 42', "sh", "a b", "*", "", "--help"]))
    assert run.returncode == 42
    *output, closing = run.stdout.splitlines()
    assert output == ["<a b>", "<*>", "<>", "<--help>"]
    assert closing.startswith("[boundrun] exit 42")


def test_the_short_name_runs_a_program_named_like_a_subcommand():
    program = Path("list")
    program.write_text("#!/bin/sh\necho the program ran\n")
    program.chmod(0o755)
    assert bash('PATH="$PWD:$PATH" br list').stdout.startswith("the program ran\n")


def test_the_ci_recipe_fails_its_step_and_keeps_the_summary_and_the_log(scratch, monkeypatch):
    copy_example("python")
    page = scratch.tmp / "page.md"
    monkeypatch.setenv("RUNNER_TEMP", str(scratch.tmp))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(page))
    job = yaml.safe_load((EXAMPLES / "ci" / "github-actions.yml").read_text())["jobs"]["test"]
    *_, test, publish, upload = job["steps"]

    assert job["defaults"]["run"]["shell"] == "bash"  # which GitHub starts with these options
    assert bash("set -eo pipefail\n" + test["run"]).returncode == 1
    assert publish["if"] == upload["if"] == "failure()"
    assert bash("set -eo pipefail\n" + publish["run"]).returncode == 0

    assert "KeyError: 'nl'" in page.read_text()
    assert "test_vat_follows_the_country[fr-5]" not in page.read_text()
    (log,) = scratch.tmp.glob(upload["with"]["path"].removeprefix("${{ runner.temp }}/"))
    assert "test_vat_follows_the_country[fr-5]" in log.read_text()
