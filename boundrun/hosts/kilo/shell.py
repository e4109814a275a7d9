"""Kilo's shell calls."""

from boundrun.hosts.opencode import shell
from boundrun.hosts.opencode.shell import STARTUP, WRAPS_WHOLE, script_in

__all__ = ["STARTUP", "WRAPS_WHOLE", "sample", "script_in"]


def sample(command: str) -> tuple[str, dict[str, str]]:
    script, variables = shell.sample(command)
    return script, variables | {"KILO": "1"}
