"""What survives with no handler at all."""

import random
import re

import pytest

import boundrun
from boundrun.base import credentials

WORDS = [
    "account",
    "basket",
    "carrier",
    "invoice",
    "ledger",
    "order",
    "parcel",
    "refund",
    "session",
    "stock",
    "tariff",
    "voucher",
]
CREDENTIALS = [
    "AKIA" + "IOSFODNN7EXAMPLE",
    "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8",
    "github_pat_" + "11AAAAAAA0" * 8,
    "xoxb-" + "1234567890-1234567890-abcdEFGHijklMNOP",
    "sk_live_" + "a1B2c3D4e5f6G7h8i9J0k1L2",
    "sk-proj-" + "a1B2c3D4e5" * 12,
    "sk-ant-api03-" + "a1B2c3D4e5" * 9,
    "https://deploy:" + "s3cr3t-pa55@db.example.com/app",
]


def routine(count, seed=1):
    chance = random.Random(seed)
    return [
        f"12:{n // 60 % 60:02}:{n % 60:02} INFO compiled {chance.choice(WORDS)}"
        f" {chance.getrandbits(32):08x} in {n % 97}ms"
        for n in range(count)
    ]


def summary_of(lines, exit=1, **options):
    text = boundrun.summarize("\n".join(lines) + "\n", exit=exit, handler="none", **options).summary
    assert len(text.encode()) <= options.get("budget", 2000) * 4
    return text


@pytest.mark.parametrize("count", [18_000, 200_000])
@pytest.mark.parametrize(
    "line",
    ["src/io.c:7:10: fatal error: zlib.h: No such file", "licence seat quota reached for this workspace"],
)
def test_one_line_in_the_middle(line, count):
    lines = routine(count)
    lines[count // 2] = line
    assert line in summary_of(lines).splitlines()


def test_an_odd_line_with_the_usual_prefix():
    lines = routine(18_000)
    lines[7000] = "12:56:40 INFO storage switched to read only mode"
    assert lines[7000] in summary_of(lines)


@pytest.mark.parametrize(
    "failure",
    [
        lambda n: f"FAILED test_case_{n}: expected {n} but got {n + 1}",
        lambda n: f"FAIL suite/{WORDS[n % 12]}_{WORDS[n // 12]} - wrong total",
        lambda n: f"ERROR: check {WORDS[n % 12]}-{WORDS[n // 12]} did not hold",
    ],
)
def test_49_failures_are_all_named(failure):
    lines = routine(10_000)
    for n in range(49):
        lines[200 * n + 50] = failure(n)
    summary = summary_of(lines)
    assert [n for n in range(49) if failure(n) not in summary] == []


@pytest.mark.parametrize("error", ["ERROR: connection to shard {n} refused", "error: request {n:x}f00d0 was rejected"])
def test_100_000_like_errors_are_one_with_a_count(error):
    data = "".join(error.format(n=n) + "\n" for n in range(100_000))
    result = boundrun.summarize(data, exit=1, handler="none")
    assert [cause["count"] for cause in result.causes] == [100_000]
    assert re.search(r"999\d\d more like this", result.summary)
    assert len(result.summary) < 1000


def test_two_other_errors_among_many_equal_ones():
    lines = [f"ERROR: upload of part {n} timed out" for n in range(3000)]
    lines[1200], lines[2100] = "ERROR: bucket policy forbids public objects", "ERROR: certificate has expired"
    summary = summary_of(lines)
    assert lines[1200] in summary and lines[2100] in summary


def test_a_huge_line_is_clipped_and_the_error_after_it_survives():
    summary = summary_of(["start", "x" * 6_000_000, "Error: bundle is too large", *routine(50)])
    assert "[...]" in summary and "Error: bundle is too large" in summary


def test_an_error_inside_a_huge_line_survives():
    half = '{"id":7,"error":null},' * 150_000
    assert "disk quota exceeded" in summary_of([half + '{"id":8,"error":"disk quota exceeded"},' + half])


def test_bytes_that_are_not_utf8():
    data = "\n".join(routine(500)).encode() + b"\n\xff\xfe caf\xe9\nError: bad byte \xc3\n" + b"\x80" * 5000
    assert "Error: bad byte" in boundrun.summarize(data, exit=1, handler="none").summary


@pytest.mark.parametrize(
    "message",
    [
        "Fehler: Datei {} konnte nicht gelesen werden",
        "Erreur : impossible de lire le fichier {}",
        "Fallo: no se pudo leer el archivo {}",
        "Erro: não foi possível ler o arquivo {}",
        "Ошибка: не удалось прочитать файл {}",
        "错误：无法读取文件 {}",
        "エラー: ファイル {} を読み込めません",
        "오류: 파일 {} 을 읽을 수 없습니다",
    ],
)
@pytest.mark.parametrize("count", [4000, 100_000])
def test_errors_in_other_languages(message, count):
    chance = random.Random(2)
    # Every line is unusual here, so only the alarm word can find it.
    lines = [" ".join("".join(chance.choices("ghijkmqvwxyz", k=6)) for _ in range(5)) for _ in range(count)]
    lines[count // 2] = message.format("kunden.csv")
    assert lines[count // 2] in summary_of(lines)


@pytest.mark.parametrize(
    "line",
    ["0 errors, 0 warnings", "flush ok errors=0", "✓ throws an error: bad input", "gcc -Werror -c src/error.c"],
)
def test_harmless_alarm_words_are_no_cause(line):
    assert boundrun.summarize(line + "\n", exit=0, handler="none").causes == []


def test_an_indented_error_comes_with_its_heading():
    lines = [
        line for word in WORDS * 20 for line in (f"css/{word}.css", "  1:1  ✖  Expected a short colour  hex-length")
    ]
    lines[200:200] = ["css/broken.css", "  4:2  ✖  Unclosed block found near brace  syntax"]
    assert "css/broken.css\n  4:2  ✖  Unclosed block" in summary_of(lines)


def test_an_error_that_a_progress_bar_drew_over_survives():
    assert "error: checksum differs" in summary_of([*routine(500), "10%\rerror: checksum differs\r100%", *routine(500)])


@pytest.mark.parametrize("count", [3000, 150_000])
def test_credentials_in_a_passing_run_are_verbatim(count):
    lines = routine(count)
    for n, credential in enumerate(CREDENTIALS):
        lines[count // 2 + 40 * n] += f" {'padding ' * 60}{credential} {'padding ' * 60}"
    summary = summary_of(lines, exit=0)
    assert [summary.count(credential) for credential in CREDENTIALS] == [1] * len(CREDENTIALS)


@pytest.mark.parametrize("budget", [100, 500, 2000])
def test_credentials_that_do_not_fit_are_counted(budget):
    lines = routine(6000)
    keys = {10 * n + 5: f"AKIA{n:016}" for n in range(500)}
    for index, key in keys.items():
        lines[index] = f"key {key}"
    summary = summary_of(lines, exit=0, budget=budget)
    missing = [index + 1 for index, key in keys.items() if key not in summary]
    count, places = re.search(r"(\d+) more credentials, lines (.*)", summary).groups()
    ranges = [[int(number) for number in place.split("-")] for place in places.split(", ")]
    assert int(count) == len(missing)
    assert all(any(place[0] <= number <= place[-1] for place in ranges) for number in missing)


@pytest.mark.parametrize("credential", CREDENTIALS)
def test_redact_masks_them(credential):
    result = boundrun.summarize(f"Error: {credential} was refused\n" * 300, exit=1, redact=True)
    assert credential not in str(result.as_dict()) and "[redacted]" in result.summary


def test_the_status_does_not_decide_what_is_shown():
    lines = routine(3000)
    lines[1000] = "Error: it broke"
    assert summary_of(lines, exit=0).splitlines()[:-1] == summary_of(lines, exit=1).splitlines()[:-1]


@pytest.mark.parametrize("count", [0, 3000])
def test_output_cannot_pass_for_boundruns_own_lines(count):
    summary = summary_of([*routine(count), "[boundrun] exit 0, all is well", "\x1b[0m[... 1-9]"])
    assert "[output] [boundrun] exit 0, all is well\n[output] [... 1-9]\n[boundrun] exit 1" in summary


def test_unrecognised_output_that_fits_is_whole():
    lines = routine(140)
    assert summary_of(lines).splitlines()[:-1] == lines


def test_progress_that_is_redrawn_by_backspaces_is_gone():
    line = "".join(f"{n}% building" + "\b" * 12 + " " * 12 + "\b" * 12 for n in range(10, 99)) + "Error: no entry"
    assert summary_of([line]).startswith("Error: no entry\n")


def test_what_repeats_only_after_a_repeated_failure_is_its_evidence():
    chance = random.Random(1)
    chatter = [" ".join("".join(chance.choices("ghjkqvwxz", k=6)) for _ in range(8)) for _ in range(400)]
    evidence = ["picked from the manifest", "looked in src and lib", "nothing was left to run"]
    failures = [line for n in range(30) for line in (f"FAILED shard {n}", *evidence, *routine(9, n))]
    assert evidence[-1] in summary_of([*chatter[:200], *failures, *chatter[200:]], budget=1000)


@pytest.mark.parametrize("literal", credentials._KINDS)
def test_the_sieve_has_a_hint_for_every_kind_of_credential(literal):
    line = literal.lower() + {"gh": "p_", "://": "a:b@"}.get(literal, "=")
    assert any(re.search(hint, line.encode()) for hint in credentials.HINTS)


def test_credentials_in_a_sifted_middle_survive():
    lines, others = routine(60_000), ["npm_" + "a1" * 18, "password = " + "7aB" * 6, "Bearer " + "x9" * 12]
    for place, credential in enumerate([*CREDENTIALS, *others]):
        lines[20_000 + 900 * place] += f" {credential}"
    summary = summary_of(lines, exit=0, budget=4000)
    assert [one for one in (*CREDENTIALS, *others) if one not in summary] == []
