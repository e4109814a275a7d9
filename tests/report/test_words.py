import random

import pytest

from boundrun.hosts import results
from boundrun.report import words
from support import TOKEN


@pytest.mark.parametrize("handed_over", [str, results.label])
@pytest.mark.parametrize("secret", [TOKEN, "https://me:Zq7Lm2Xv9Rt4Bn8Kc3W@host", "--password Zq7Lm2Xv9Rt4"])
def test_no_cut_leaves_a_part_of_a_secret(handed_over, secret):
    for before in range(320):
        for end in ("and more", "in src/cart.py"):
            for most in (160, 400):
                assert "Zq7" not in words.label(handed_over(f"{'x' * before} {secret} {end}"), most)


@pytest.mark.parametrize("handed_over", [str, results.label])
def test_a_long_label_keeps_its_start_and_the_name_of_its_file(handed_over):
    rng = random.Random(5)
    for _ in range(200):
        start, end = rng.choice([("/srv/", ""), ("pytest -q tests/", ""), ("cat /srv/", " | wc -l")])
        text = start + "deep/" * rng.randrange(200) + "test_rounding_of_totals.py" + end
        shown = words.label(handed_over(text), most := rng.choice([60, 90, 160]))
        assert shown.startswith(start) and "test_rounding_of_totals.py" in shown and len(shown) <= most


@pytest.mark.parametrize("letter", ["x", "語"])
@pytest.mark.parametrize("size", [161, 299, 300, 301, 5000])
def test_a_long_text_without_a_space_keeps_its_start(letter, size):
    assert words.label(results.label(letter * size)).count(letter) == 159


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/home/a.b/.claude/projects/-home-a-b-shop/memory", "~/.claude/projects/~-shop/memory"),
        ("file:///home/a.b/x cc -I/home/a.b/y ?p=%2Fhome%2Fa.b%2Fz", "file://~/x cc -I~/y ?p=~%2Fz"),
        ("It is in /home/a.b.", "It is in ~."),
        ("/mnt/home/a.b /home/a.bc /home/a.b.c x/-home-a-bc", None),
    ],
)
def test_the_home_folder_is_hidden_in_each_spelling(monkeypatch, text, shown):
    monkeypatch.setenv("HOME", "/home/a.b")
    assert words.without_home(text) == (shown or text)


def test_a_secret_is_masked_by_lines_that_the_summary_left_out():
    log = b"start\npassword: |\n  correct-horse\nError: it broke\n"
    assert words.masked_as_in(log, "[... 1-2]\n  correct-horse\nError: it broke\n") == (
        "[... 1-2]\n  [redacted]\nError: it broke\n"
    )


def test_short_numbers():
    numbers = (0, 950, 12_345, 999_999, -4_200_000)
    assert list(map(words.short, numbers)) == ["0", "950", "12.3K", "1M", "−4.2M"]
