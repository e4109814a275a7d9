"""Steps and assertions about the project's failing `npm test`, which most tests share."""

import re

from clients.drivers import Shell
from clients.user import ERROR, FAILING_LINE, STATUS

# A passing case far from the error and from both ends of the log, so that no summary holds it.
LEFT_OUT = f"case {FAILING_LINE // 2} of the checkout suite passed"


def reopen(step):
    """The step that runs the `boundrun show` which this step's result names, to fetch a line that it left out."""

    def follow(sent):
        named = re.findall(r"boundrun show \w+", sent[step])
        assert named, f"no `boundrun show` in: {sent[step][-2000:]}"
        return Shell(f"{named[-1]} --grep 'case {FAILING_LINE // 2} '")

    return follow


def assert_summarised(result):
    assert ERROR in result
    assert f"[boundrun] exit {STATUS}" in result
    assert len(result.encode()) < 9000
    assert LEFT_OUT not in result


def assert_raw(result):
    """The client's own cut of the log, which keeps a varying number of lines and loses the error."""
    assert "suite passed" in result
    assert ERROR not in result
    assert "[boundrun]" not in result


def has_line(result, line):
    """Whether the result holds this whole line. Gemini CLI puts a label before the first."""
    return line in result.replace("Output: ", "").splitlines()
