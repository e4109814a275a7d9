"""Codex's shell calls. A first shell loads a snapshot of the login shell, and then becomes the command's."""

import os

from boundrun.hosts.script import Script, Startup

STARTUP, WRAPS_WHOLE = Startup('[ -n "${CODEX_TOOL_CALL_ID-}" ]', prelude="*__CODEX_SNAPSHOT_*"), True


def script_in(text: str) -> Script:
    return Script(text)


def feeds_a_program() -> bool:
    if not os.environ.get("CODEX_TOOL_CALL_ID", "").startswith("exec-"):
        return False
    from boundrun.hosts.codex.code_mode import script_reads_the_output

    return script_reads_the_output(os.environ.get("CODEX_THREAD_ID", ""))


def sample(command: str) -> tuple[str, dict[str, str]]:
    return command, {"CODEX_THREAD_ID": "doctor", "CODEX_TOOL_CALL_ID": "doctor"}
