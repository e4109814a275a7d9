"""What a reader needs on real work: prints, tables, hunks, the rare value, at any size of log."""

import gzip
import json
import re
from pathlib import Path

import pytest

import boundrun
from boundrun.base.clean import clean_lines
from boundrun.summary import lexicon
from support import as_json

SAMPLES = Path(__file__).parents[1] / "samples"


def summary_of(lines, exit=1, argv=(), **options):
    return boundrun.summarize("\n".join([*lines, ""]), exit=exit, argv=argv, **options).summary


def pytest_run(middle=(), failures=(), after=(), passed=300):
    lines = [
        "===== test session starts =====",
        *(f"tests/test_a.py::test_ok{n} PASSED" for n in range(passed)),
        *middle,
    ]
    lines += ["===== FAILURES ====="] * bool(failures)
    for name, file, complaint in failures:
        lines += [
            f"_____ {name} _____",
            "",
            ">       assert check()",
            f"E       assert {complaint}",
            f"{file}:7: AssertionError",
        ]
    return [*lines, f"===== {f'{len(failures)} failed, ' * bool(failures)}{passed} passed in 1.00s =====", *after]


ONE = [("test_total", "tests/test_a.py", "1 == 2")]


@pytest.mark.parametrize("failures", [[], ONE])
def test_prints_stay(failures):
    prints = [f"cart has {n} items worth {n * 7}" for n in range(30)]
    summary = summary_of(pytest_run(prints, failures), exit=len(failures))
    assert all(line in summary for line in prints) and "test_ok150" not in summary


def test_of_many_prints_those_before_the_failure_come_first():
    prints = [f"step {n} moved the cursor" for n in range(4000)]
    summary = summary_of(pytest_run([*prints[:2000], "tests/test_a.py::test_total FAILED", *prints[2000:]], ONE))
    assert all(line in summary for line in prints[1990:2000]) and "assert 1 == 2" in summary
    assert "step 1000 " not in summary


def test_prints_that_only_go_round_are_shown_a_few_times():
    summary = summary_of(pytest_run(["retrying the socket", "still closed"] * 40, ONE))
    assert 1 <= summary.count("retrying the socket") <= 3


def test_a_tests_own_print_comes_before_more_of_its_routine_log():
    *report, totals = pytest_run(failures=ONE)
    captured = ["--- Captured stdout call ---", "cart is ['pear']", "--- Captured log call ---"]
    captured += [f"INFO     shop.cart:cart.py:18 priced line {n} at 2.00" for n in range(400)]
    summary = summary_of([*report, *captured, totals])
    assert "cart is ['pear']" in summary and "priced line 399 " in summary and "priced line 200 " not in summary


@pytest.mark.parametrize("count", [3000, 60_000])
def test_keep_comes_first(count, cli):
    lines = [f"step {n} moved the cursor" for n in range(count)]
    summary = summary_of(pytest_run(lines, ONE), keep=r"step 1[05]00 ", budget=150)
    assert all(fact in summary for fact in ("step 1000 ", "step 1500 ", "assert 1 == 2"))
    assert "\n4321\n" in cli("--keep", "^4321$", "--keep", "^5$", "seq", 9000).stdout
    assert "\n4321\n" in cli("seq", 9000, env={"BOUNDRUN_KEEP": "^4321$"}).stdout
    assert cli("--keep", "(", "true").returncode == 125


def test_a_verbose_run_of_a_few_dozen_tests_names_them():
    summary = summary_of(pytest_run(passed=60, middle=["plugins: " + "x" * 900]), 0, ["pytest", "-v"])
    assert summary.count("PASSED") == 60


def test_the_next_commands_rows_stay():
    rows = [f"region-{n:<12}{n * 13:8}{n * 1.5:9.2f}" for n in range(12)]
    assert all(row in summary_of(pytest_run(after=["region        orders  revenue", *rows]), 0) for row in rows)


def test_a_table_that_does_not_fit_keeps_its_header_and_its_top():
    rows = [f"  {9000 - n:7}    0.{n:03}    {'abcdefghij'[n % 10] * (3 + n % 9)}.py:{n}(run)" for n in range(900)]
    summary = summary_of(["   ncalls  tottime    function", *rows], 0)
    shown = [row in summary for row in rows[:-10]]
    assert "ncalls" in summary and all(shown[:30]) and shown == sorted(shown, reverse=True)


def diff(name, hunks):
    lines = [f"diff --git a/{name} b/{name}", "index 1111111..2222222 100644", f"--- a/{name}", f"+++ b/{name}"]
    for old, new in hunks:
        lines += ["@@ -1,9 +1,9 @@", " before", *(f"-{line}" for line in old), *(f"+{line}" for line in new), " after"]
    return lines


def test_hunks_are_whole_and_every_file_is_named():
    def side(word, file):
        return [f"value_{file}_{n} = {word}(argument, {n})" for n in range(14)]

    lines = [line for n in range(20) for line in diff(f"src/m{n}.py", [(side("old", n), side("new", n))])]
    summary = summary_of(lines, 0, ["git", "diff"])
    counts = [(summary.count(f"\n-value_{n}_"), summary.count(f"\n+value_{n}_")) for n in range(20)]
    assert set(counts) == {(0, 0), (14, 14)} and all(f"src/m{n}.py" in summary for n in range(20))


def test_a_small_change_to_source_comes_before_changelogs_tests_locks_and_churn():
    lines = []
    for name in ("CHANGES.md", "tests/test_a.py", "poetry.lock"):
        lines += diff(name, [([f"old_{name[0]}{n}()"], [f"new_{name[0]}{n}(x)"]) for n in range(80)])
    lines += diff("src/a.py", [([f"def f{n}(x: Optional[int]):"], [f"def f{n}(x: int | None):"]) for n in range(90)])
    lines += diff(
        "src/z.py",
        [(["    if total > limit and not is_admin(user):"], ["    if total >= limit and not is_admin(user):"])],
    )
    assert "+    if total >= limit" in summary_of(lines, 0, ["git", "diff"], budget=500)


def test_a_history_has_subjects_first_and_no_file_without_its_commit():
    lines = []
    for n in range(60):
        lines += [f"commit {n:07x}{'a' * 33}", "Author: dev <dev@example.com>", "", f"    Subject number {n}", ""]
        lines += [*(f" src/c{n}/file{k}.py | 3 ++-" for k in range(9)), " 9 files changed, 18 insertions(+)", ""]
    summary = summary_of(lines, 0, ["git", "log", "--stat"])
    assert all(f"Subject number {n}\n" in summary for n in range(60))
    for commit in summary.split("commit ")[1:]:
        assert set(re.findall(r"src/c(\d+)/", commit)) <= {str(int(commit[:7], 16))}


def test_other_values_among_many_equal_ones_are_shown():
    failures = [(f"test_n{n}", "tests/test_a.py", "1 == 0") for n in range(15)]
    assert "404 == 400" in summary_of(pytest_run([], [*failures, ("test_api", "tests/test_b.py", "404 == 400")]))
    failures = [(f"test_n{n}", "tests/test_a.py", f"{n} == {n + 1}") for n in range(150)]
    assert "404 == 400" in summary_of(pytest_run([], [*failures, ("test_api", "tests/test_b.py", "404 == 400")]))


@pytest.mark.parametrize("budget", [100, 130, 2000])
def test_a_list_of_places_is_whole_or_says_that_it_is_cut(budget):
    lines = [f"src/a.ts({n * 10},1): error TS2304: Cannot find name 'total'.{' ' * 200}" for n in range(1, 13)]
    summary = summary_of(lines * 1 + ["Found 12 errors."], budget=budget)
    for count, places in re.findall(r"(\d+) more TS2304 like this one: (.*?)\]?$", summary, re.MULTILINE):
        assert places.endswith("...") or places.count(",") + 1 == int(count)
    assert "TS2304" in summary


WITHOUT_A_WORD = {
    "json": (
        '{{"level":30,"time":17{n:08},"req":{n},"msg":"done"}}',
        '{"level":50,"time":1700000000,"req":7,"msg":"done"}',
    ),
    "access": ('10.0.0.1 - - "GET /a/{n} HTTP/1.1" 200 {n}', '10.0.0.1 - - "GET /a/7 HTTP/1.1" 500 12'),
    "columns": ("12:00:07 | 200 | 0.{n}ms | GET /a", "12:00:07 | 503 | 0.7ms | GET /a"),
    "field": ('{{"id":"{n:x}","code": 200,"ms": {n}}}', '{"id":"7f","code": 429,"ms": 7}'),
    "pair": ("job={n} exit_code=0", "job=7 exit_code=137"),
    "space": ("copied part {n} to the volume", "cp: writing part: No space left on device"),
    "status": ("worker-{n} exited with code 0", "worker-3 exited with code 137"),
    "count": ("suite {n}: 12 passed, 0 failed", "suite 3: 11 passed, 1 failed"),
}


@pytest.mark.parametrize("count", [600, 4000, 45_000, 120_000])
@pytest.mark.parametrize("kind", WITHOUT_A_WORD)
def test_the_one_bad_line_survives_at_any_size(kind, count):
    routine, bad = WITHOUT_A_WORD[kind]
    lines = [routine.format(n=n) for n in range(count)]
    lines.insert(count // 2, bad)
    assert bad in summary_of(lines)


def test_a_rare_status_needs_no_lexicon():
    lines = [f"job {n:05} finished rc={7 if n == 1234 else 1}" for n in range(4000)]
    assert "job 01234 finished rc=7" in summary_of(lines, 0)


def test_the_first_pass_knows_every_alarm_in_the_samples():
    lines = {line.encode() for path in SAMPLES.glob("*/*/output.log") for line in clean_lines(path.read_bytes())}
    found = {
        *lexicon.holding(lexicon.with_stems(set(b" ".join(lines).split())), list(lines)),
        *lexicon.numbered_in(b"\n".join(lines)),
    }
    assert [line for line in lines - found if lexicon.level(line.decode()[:1000])] == []


def test_an_exception_inside_a_long_line_of_html():
    page = (
        "<p>filler</p>" * 300
        + "<pre>TypeError: total is not a function<br> at pay (/app/cart.js:12:3)</pre>"
        + "<br>" * 900
    )
    summary = summary_of([*(f"GET /{n} 200" for n in range(2000)), page, "done"])
    assert "TypeError: total is not a function<br> at pay (/app/cart.js:12" in summary


def test_a_stopped_servers_address():
    lines = [f"compiled module {n} in no time" for n in range(900)]
    lines.insert(300, "  ➜  Local:   http://localhost:5173/")
    assert "http://localhost:5173/" in summary_of(lines, 143)


def test_a_line_of_the_passing_run_hides_no_other_status():
    def log(status):
        return [f"worker-{n} exited with code {status if n == 3 else 0}" for n in range(900)]

    assert "worker-3 exited with code 137" in summary_of(log(137), baseline="\n".join(log(0)).encode())


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data.replace(b"\n", b"\r"),
        gzip.compress,
        lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["CR", "gzip", "UTF-16"],
)
def test_a_log_as_people_save_it(saved, cli):
    data = (SAMPLES / "pytest/fail-verbose/output.log").read_bytes()
    Path("plain").write_bytes(data)
    Path("saved").write_bytes(saved(data))
    plain, other = (as_json("summarize", name, "--json", "--exit", 1) for name in ("plain", "saved"))
    assert (plain["lines"], plain["causes"]) == (other["lines"], other["causes"])
    assert cli("show", other["id"], "--lines", "20-22").stdout == cli("show", plain["id"], "--lines", "20-22").stdout


def test_a_damaged_gzip_file_is_refused_and_leaves_no_run(cli):
    Path("cut.gz").write_bytes(gzip.compress(b"line\n" * 999)[:-12])
    done = cli("summarize", "cut.gz")
    assert (done.returncode, as_json("list", "--json")) == (2, []) and "damaged" in done.stderr


def test_show_fills_its_room_and_offers_a_gap(cli):
    Path("log").write_text("\n".join(pytest_run([], ONE, passed=1200)))
    shown = cli("show", json.loads(cli("summarize", "log", "--json").stdout)["id"]).stdout
    gap = re.search(r"More: boundrun show \w+ --lines (\d+-\d+)\n", shown)[1]
    assert f"[... {gap}]" in shown and "assert 1 == 2" in shown and 20_000 < len(shown) <= 24_000


def test_no_mark_is_longer_than_what_it_hides():
    for path in sorted(SAMPLES.glob("[a-j]*/*/output.log")):
        data = path.read_bytes()
        lines = clean_lines(data)
        for mark in re.finditer(r"(?m)^\[\.\.\. (\d+)-(\d+)\]$", boundrun.summarize(data, exit=1).summary):
            assert len("\n".join(lines[int(mark[1]) - 1 : int(mark[2])])) > len(mark[0]), path


def test_explain_gives_roles_and_weights(cli):
    cli("summarize", SAMPLES / "pytest/fail/output.log")
    stretches = as_json("handlers", "explain", "--json")["stretches"]
    assert {("headline", 1.0), ("totals", 1.0)} <= {(one["role"], one["weight"]) for one in stretches}
    assert any(one["role"] == "evidence" and 0 < one["weight"] < 1 for one in stretches)


def test_a_trace_under_a_failing_test_is_that_tests_own():
    lines = ["Test project /home/dev/shop/build", "      Start  1: cart"]
    lines += ["  1/300 Test   #1: cart ..............................***Failed    0.55 sec", ""]
    lines += ["==12==ERROR: LeakSanitizer: detected memory leaks", ""]
    lines += ["Direct leak of 24 byte(s) in 1 object(s) allocated from:"]
    lines += [f"    #{n} 0x5568bde3cb4{n} in layer{n} /home/dev/shop/src/layer{n}.c:2{n}" for n in range(5)]
    lines += ["    #5 0x5568bde3cb45 in main /home/dev/shop/test/cart.c:203", ""]
    lines += ["SUMMARY: AddressSanitizer: 24 byte(s) leaked in 1 allocation(s).", ""]
    for n in range(2, 301):
        lines += [f"      Start {n}: t{n}", f"{n}/300 Test #{n}: t{n} ..........................   Passed    0.01 sec"]
    lines += ["", "99% tests passed, 1 tests failed out of 300"]

    assert "test/cart.c:203" in summary_of(lines, exit=8, argv=["ctest"])


def test_tests_of_two_files_that_fail_at_one_line_each_keep_their_place():
    log = Path(__file__).parents[2] / "benchmarks/cases/zod-two-regressions/output.log"

    summary = boundrun.summarize(log.read_bytes(), exit=1, argv=["npm", "test"]).summary

    assert "array.test.ts:22" in summary
    assert "number.test.ts:63" in summary


def test_a_build_that_ends_each_target_alike_says_so_once_and_names_each_missing_symbol():
    lines = []
    for target in range(60):
        lines += [f"/usr/bin/ld: CMakeFiles/t{target}.dir/api.c.o: in function `open_all':"]
        lines += ["api.c:(.text+0x23d): undefined reference to `grow'", "/usr/bin/ld: cart.c.o: in function `add':"]
        lines += ["cart.c:(.text+0x5c): undefined reference to `join'", "collect2: error: ld returned 1 exit status"]

    summary = summary_of(lines, exit=2)

    assert summary.count("ld returned 1 exit status") == 1
    assert "`grow'" in summary
    assert "`join'" in summary
    assert "in function `open_all'" in summary


def test_a_deeply_indented_line_in_a_tree_of_dependencies_is_read():
    lines = [f"|    +--- org.example:part{n}:1.0" for n in range(400)] + [" " * 300 + "resolved by a rule"]

    assert "part0" in summary_of(lines, exit=0, argv=["gradle", "dependencies"])
