"""Codex's shell calls. A first shell loads a snapshot of the login shell, and then becomes the command's."""

from boundrun.hosts.script import Script, Startup

STARTUP, WRAPS_WHOLE = Startup('[ -n "${CODEX_TOOL_CALL_ID-}" ]', prelude="*__CODEX_SNAPSHOT_*"), True


def script_in(text: str) -> Script:
    return Script(text)


def sample(command: str) -> tuple[str, dict[str, str]]:
    return command, {"CODEX_THREAD_ID": "doctor", "CODEX_TOOL_CALL_ID": "doctor"}
