"""Edit and rerun, with real pytest and real jest."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

NODE_MODULES = Path(__file__).parents[2] / "examples/npm/node_modules"


class Pytest:
    argv = (sys.executable, "-B", "-m", "pytest", "-v", "-p", "no:cacheprovider", "-p", "no:xdist")
    early = "-x"

    def write(self, totals, broken=False, offset=0):
        tests = [
            f"def test_{name}():\n    print('looked up', object())\n    total = {total}\n    assert total == 10\n"
            for name, total in totals.items()
        ]
        filler = "import pytest\n@pytest.mark.parametrize('n', range(60))\ndef test_zfiller(n): pass\n"
        Path("test_shop.py").write_text("\n" * offset + "import nowhere\n" * broken + "\n".join([*tests, filler]))


class Jest:
    argv = (str(NODE_MODULES / ".bin/jest"), "--verbose")

    def write(self, totals, broken=False, offset=0):
        tests = [
            f"test('{name}', () => {{\n  const total = {total};\n  expect(total).toBe(10);\n}});\n"
            for name, total in totals.items()
        ]
        filler = "for (let n = 0; n < 120; n++) test(`filler number ${n}`, () => {});\n"
        Path("package.json").write_text('{"jest": {"transform": {}}}')
        Path("shop.test.js").write_text("\n" * offset + "require('./nowhere');\n" * broken + "".join([*tests, filler]))


@pytest.fixture(params=[Pytest, Jest])
def tool(request):
    if request.param is Jest and not NODE_MODULES.exists():
        pytest.skip("jest is not installed; run `npm ci` in examples/npm")
    return request.param()


@pytest.fixture
def run(cli):
    def run(*argv, **options):
        result = json.loads(cli("--json", "--", *argv, **options).stdout)
        result["notes"] = re.findall(r"(?m)^\[boundrun\] ((?:since|same|back|flaky).*)", result["summary"])
        return result

    return run


def git(*words):
    subprocess.run(["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", *words], check=True)


def test_a_working_session(tool, run, cli):
    tool.write({"alpha": 1, "beta": 2, "gamma": 10})
    first = run(*tool.argv)
    assert first["notes"] == []

    tool.write({"alpha": 10, "beta": 2, "gamma": 3}, offset=4)
    second = run(*tool.argv)
    assert re.fullmatch(rf"since {first['id']}: 1 fixed, 1 new, 1 unchanged\. Fixed: \S*alpha", *second["notes"])
    assert json.loads(cli("diff", "--json").stdout)["counts"] == {
        "fixed": 1,
        "new": 1,
        "changed": 0,
        "unchanged": 1,
        "not_reached": 0,
    }

    third, fourth = run(*tool.argv), run(*tool.argv)
    assert third["notes"] == [f"since {second['id']}: 2 unchanged"]
    assert fourth["notes"] == [f"same failure for 3 runs, since {second['id']}"]
    assert len(fourth["summary"]) < len(second["summary"]) - len(second["notes"][0])
    assert "looked up <" not in fourth["summary"]
    for fact in ("beta", "gamma", r"assert 2 == 10|Received: 2", r"assert 3 == 10|Received: 3", r"shop\S*:\d+"):
        assert re.search(fact, fourth["summary"])

    tool.write({"alpha": 10, "beta": 7, "gamma": 3})
    changed = run(*tool.argv)
    assert changed["notes"] == [f"since {fourth['id']}: 1 changed, 1 unchanged"]

    tool.write({"alpha": 10, "beta": 10, "gamma": 10}, broken=True)
    broken = run(*tool.argv)
    assert broken["notes"] == [f"since {changed['id']}: 1 new, 2 not reached"]

    tool.write({"alpha": 10, "beta": 10, "gamma": 10})
    passed = run(*tool.argv)
    assert passed["exit"] == 0 and re.match(f"since ({changed['id']}|{broken['id']}): 3 fixed", passed["notes"][0])
    assert run(*tool.argv)["notes"] == []
    assert re.fullmatch(r"fixed: \S*alpha\nfixed: \S*beta\n.*: 2 fixed\n", cli("diff", first["id"]).stdout)


def test_back_and_forth(tool, run):
    runs = []
    for totals in ({"alpha": 1, "beta": 10}, {"alpha": 10, "beta": 1}, {"alpha": 1, "beta": 10}):
        tool.write(totals)
        runs.append(run(*tool.argv))
    assert runs[2]["notes"][1] == f"back and forth between two failures: this is the one of {runs[0]['id']} again"


def test_single_failures_are_counted_and_new_ones_come_first(run, cli):
    tool = Pytest()
    tool.write({f"case_{n}": 1 for n in range(150)} | {"late": 10})
    run(*tool.argv)
    tool.write({f"case_{n}": 1 for n in range(150)} | {"late": 5})
    assert "assert 5 == 10" in cli("--budget", "200", "--", *tool.argv).stdout
    tool.write({f"case_{n}": 10 for n in range(150)} | {"case_0": 1, "late": 5})
    assert re.search(r": 149 fixed, 2 unchanged\. Fixed: .* and \d+ more$", run(*tool.argv)["notes"][0])
    listing = cli("diff", "--budget", "100").stdout
    assert len(listing) <= 400 and "more fixed" in listing and "unchanged: " in listing


def test_stopping_early_fixes_only_what_was_seen_to_pass(run):
    tool = Pytest()
    tool.write({"alpha": 10, "beta": 1})
    run(*tool.argv, "-x")
    tool.write({"alpha": 1, "beta": 1})
    assert run(*tool.argv, "-x")["notes"][0].endswith(": 1 new, 1 not reached")
    tool.write({"alpha": 10, "beta": 1})
    assert run(*tool.argv, "-x")["notes"][0].endswith(": 1 fixed, 1 unchanged. Fixed: test_shop.py::test_alpha")


def test_skipping_a_test_or_timing_out_fixes_nothing(run):
    tool = Pytest()
    tool.write({"alpha": 1})
    run(*tool.argv)
    tool.write({"alpha": "pytest.skip()"})
    assert run(*tool.argv)["notes"][0].endswith(": 1 not reached")
    tool.write({"alpha": 1})
    run(*tool.argv)
    tool.write({"alpha": "__import__('time').sleep(600)"})
    timed_out = run(*tool.argv, env={"BOUNDRUN_TIMEOUT": "2"})
    assert timed_out["exit"] == 124 and "fixed" not in timed_out["notes"][0]


def test_addresses_and_temporary_paths_do_not_change_a_failure(run):
    Path("test_a.py").write_text("def test_a(tmp_path):\n    assert (object(), tmp_path) == ()\n")
    run(*Pytest.argv)
    assert run(*Pytest.argv)["notes"][0].endswith(": 1 unchanged")


@pytest.mark.parametrize("long_output", [True, False])
def test_a_flaky_test_is_told_from_an_edit(run, scratch, long_output):
    weather = scratch.tmp / "weather"
    Pytest().write({"alpha": f"int(open({str(weather)!r}).read())"})
    argv = [word for word in Pytest.argv if long_output or word != "-v"]
    git("init", "-q"), git("add", "."), git("commit", "-qm", "Start")
    notes = []
    for total in ("1", "10", "1"):
        weather.write_text(total)
        notes.append(" ".join(run(*argv)["notes"]))
    assert ["flaky" in note for note in notes] == [False, True, True]
    assert notes[2].endswith("test_shop.py::test_alpha")

    flaky_source = Path("test_shop.py").read_text()
    Pytest().write({"alpha": 10})
    notes = run(*argv)["notes"]
    Path("test_shop.py").write_text(flaky_source)
    assert "flaky" not in " ".join(notes + run(*argv)["notes"])
