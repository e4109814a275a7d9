"""The clients on their own: the harness works, and what the other tests find is boundrun's doing."""

import pytest

from clients.checks import assert_raw
from clients.drivers import ONE_OF_EACH_ROUTE, Shell
from clients.mock_model import Compact
from clients.user import ERROR, LINES, NOTES


@pytest.mark.parametrize("host", ONE_OF_EACH_ROUTE)
def test_no_client_shows_the_error_in_the_middle_of_a_long_log(client):
    client.configure()
    sent = client.converse(
        {"count": Shell("npm test | grep -c passed"), "test": Shell("npm test"), "cat": Shell("cat notes.txt")}
    )
    assert ERROR not in sent.everything_after("test")
    assert_raw(sent["test"])
    assert str(LINES - 1) in sent["count"]
    assert NOTES.strip() in sent["cat"]


@pytest.mark.parametrize("host", ["claude-code", "codex", "opencode"])
def test_a_script_can_make_a_client_compact(client):
    client.configure()
    warm_up = {f"warm-up {n}": Shell(f"echo {n}") for n in range(3)}
    sent = client.converse(
        {
            "early": Shell("echo $((1234 * 1001))"),
            **warm_up,
            "compact": Compact("We were fixing the rounding."),
            "late": Shell("echo $((4321 * 1001))"),
        }
    )
    assert "1235234" in str(sent.compactions["compact"])
    assert "We were fixing the rounding." in sent.everything_after("compact")
    assert "1235234" not in sent.everything_after("compact")
    assert "4325321" in sent["late"]
