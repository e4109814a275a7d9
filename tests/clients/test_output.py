"""What the model is sent after `boundrun init HOST`."""

import pytest

from clients.checks import LEFT_OUT, assert_raw, assert_summarised, has_line, reopen
from clients.drivers import ONE_OF_EACH_ROUTE, Shell
from clients.user import ERROR, LINES, NOTES, STATUS


def test_a_failing_suite_is_summarised_and_the_rest_is_untouched(client):
    client.configure()
    client.init()
    sent = client.converse(
        {
            # Two words, since Gemini CLI wants approval for `-c WORD` once WORD has been in a result.
            "count": Shell("npm test | grep -c 'suite passed'"),
            "merged count": Shell("npm test 2>&1 | grep -c 'suite passed'"),
            "test": Shell("npm test"),
            "show": reopen("test"),
            "file": Shell("npm test > saved.log"),
            "cat": Shell("cat notes.txt"),
            "short": Shell("node -p '1234 * 1001'"),
            "heredoc": Shell("node - <<'END'\nconsole.log(4321 * 1001)\nEND"),
            "off": Shell("BOUNDRUN=off npm test"),
        }
    )
    assert_summarised(sent["test"])
    # In place of the output, not beside it.
    before, after = (sent.everything_after(step).count("suite passed") for step in ("merged count", "test"))
    assert after - before == sent["test"].count("suite passed")
    assert LEFT_OUT in sent["show"]

    assert has_line(sent["count"], str(LINES - 1))
    assert has_line(sent["merged count"], str(LINES - 1))
    saved = (client.user.project / "saved.log").read_text()
    assert saved.count("suite passed") == LINES - 1 and ERROR in saved and "[boundrun]" not in saved

    assert len(NOTES) > 17_000 and NOTES.strip() in sent["cat"]
    assert has_line(sent["short"], "1235234")
    assert has_line(sent["heredoc"], "4325321")
    for step in ("file", "cat", "short", "heredoc"):
        assert "[boundrun]" not in sent[step], step
    assert_raw(sent["off"])


@pytest.mark.parametrize("host", ["claude-code", "codex", "opencode"])  # Gemini CLI refuses `$(...)`
def test_a_substitution_and_a_parent_program_get_every_byte(client):
    client.configure()
    client.init()
    parent = "child_process.spawnSync('npm', ['test']).stdout.toString().split('suite passed').length - 1"
    sent = client.converse(
        {
            "substitution": Shell('all=$(npm test); echo "$all" | grep -c passed'),
            "parent": Shell(f'node -p "{parent}"'),
        }
    )
    assert has_line(sent["substitution"], str(LINES - 1))
    assert has_line(sent["parent"], str(LINES - 1))


@pytest.mark.parametrize(
    ("host", "words"), [("claude-code", f"Exit code {STATUS}"), ("codex", f"Process exited with code {STATUS}")]
)
def test_the_client_itself_gets_the_status_through_a_shim(client, words):
    client.configure()
    client.init()
    sent = client.converse({"test": Shell("npm test")})
    assert_summarised(sent["test"])
    assert words in sent["test"]


@pytest.mark.parametrize("host", ONE_OF_EACH_ROUTE)
def test_boundrun_off_in_the_clients_environment_turns_it_off(client):
    client.configure()
    client.init()
    assert_raw(client.converse({"test": Shell("npm test")}, env={"BOUNDRUN": "off"})["test"])
