"""The route that Claude Code takes on Windows, with the real client and this system's bash in place of Git Bash."""

import shutil
import sys

import pytest

from clients.checks import assert_summarised, has_line
from clients.drivers import Shell
from clients.user import ERROR, STATUS

pytestmark = [
    pytest.mark.parametrize("host", ["claude-code"]),
    pytest.mark.skipif(sys.platform == "darwin", reason="its bash is older than any Git Bash"),
]
WITHOUT_SH = "from boundrun.base import system; system.HAS_SH = False; from boundrun.cli import main; main()"


def test_commands_are_wrapped_and_pipes_watched_without_a_shell_prefix(client):
    # Here the client gives bash a socket as input, and then only an inner shell reads BASH_ENV.
    client.configure(deny=["touch"], env={"CLAUDE_CODE_GIT_BASH_PATH": shutil.which("bash"), "SHLVL": "2"})
    boundrun = [str(client.user.installation / "bin/python"), "-c", WITHOUT_SH]
    assert "(shell start-up file)" in client.user.run(*boundrun, "init", "claude-code")
    assert "SHELL_PREFIX" not in (client.user.home / client.settings_file).read_text()
    assert client.user.run(*boundrun, "doctor", "claude-code").count("came through the shell start-up file") == 2
    sent = client.converse(
        {
            "whole": Shell("npm test"),
            "piped": Shell("npm test 2>&1 | tail -1"),
            "cd": Shell("cd src"),
            "left": Shell("pwd; env | grep -c '_BR_\\|BASH_ENV\\|MSYS'; true"),
            "denied": Shell("touch made"),
        }
    )
    assert_summarised(sent["whole"])
    assert f"`npm test` ended with exit {STATUS}" in sent["piped"] and ERROR in sent["piped"]
    assert has_line(sent["left"], str(client.user.project / "src")) and has_line(sent["left"], "0")
    assert not list(client.user.project.rglob("made"))
