"""The entry that hosts call."""

import pytest

from boundrun.store import faults


@pytest.mark.parametrize(
    "data", ["", "{", "[]", "[" * 100_000, '{"hook_event_name": "AfterTool", "tool_name": "run_shell_command"}']
)
def test_a_hook_is_silent_on_bad_input_and_notes_it(cli, data):
    done = cli("hook", input=data)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert len(faults.recent()) == 1
