"""A command's output: the summary's promises, and escape codes."""

import pytest
from hypothesis import strategies as st
from inputs import as_bytes, assert_harmless, text

from tests.summary.test_properties import PIECES, SAMPLES, check_promises, small_is_large  # noqa: F401

LOGS = [path.read_bytes().split(b"\n") for path in SAMPLES]
piece = st.sampled_from(PIECES) | st.binary(max_size=12) | text.map(as_bytes)


@st.composite
def logs(draw):
    """Stretches of real tools' output, with lines repeated, dropped, cut short, swapped and spoilt."""
    chance, lines = draw(st.randoms(use_true_random=True)), []
    for _ in range(chance.randint(1, 3)):
        log = chance.choice(LOGS)
        lines += log[chance.choice([0, chance.randrange(len(log))]) :][: chance.choice([5, 60, 400])]
    for extra in draw(st.lists(piece, max_size=20)):
        at = chance.randrange(len(lines))
        line, cut = lines[at], chance.randrange(len(lines[at]) + 1)
        lines[at : at + 1] = chance.choice(
            [[line] * 40, [b""], [line[:cut]], [chance.choice(lines), line], [line[:cut] + extra + line[cut:]], [extra]]
        )
    return b"\n".join(lines)


def test_summary(fuzz):
    fuzz(check_promises, logs(), st.integers(100, 3000))


@pytest.mark.usefixtures("small_is_large")
def test_summary_of_a_large_log(fuzz):
    test_summary(fuzz)


def test_escape_codes(fuzz, command, scratch):
    def check(data, name):
        log = scratch.work / ("log" + name.replace("/", "").replace("\0", "")[:30])
        log.write_bytes(data)
        assert_harmless(command("summarize", log, f"--name=run{log.name}", "--exit=1", status=1))
        assert_harmless(least := command("summarize", log, "--budget=100", status=0))
        assert len(least) <= 400
        for selection in ([], ["--head=9"], ["--tail=9"], ["--grep=.", "-C1"], ["--cause=1"], ["--follow"]):
            assert_harmless(command("show", *selection))
        for other in (["list"], ["diff"]):
            assert_harmless(command(*other))

    fuzz(check, logs() | st.lists(piece).map(b"".join), text)
