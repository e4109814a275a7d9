"""Facts about the agents' clients: one package a host. This table lists them, and no file outside names one.

Every run reads the table, so it holds what tells the hosts apart, and a package is loaded only when it is needed.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.host import Host

OUR_VARIABLE = "BOUNDRUN_CONVERSATION"  # our plugins set it, in hosts that tell a command no id


class Signs:
    """By which a command knows its host.

    `mark` and `conversation` are variables. When one agent has started another, the highest `depth` is taken for the
    inner one. `sandbox` is a folder into which the host's sandbox moves TMPDIR, and the variable `sandbox_base` may say
    where that lies.
    """

    def __init__(
        self, mark: str = "", conversation: str = "", depth: int = 0, sandbox: str = "", sandbox_base: str = ""
    ) -> None:
        self.mark, self.conversation, self.depth = mark, conversation, depth
        self.sandbox, self.sandbox_base = sandbox, sandbox_base


HOSTS = {
    "claude-code": Signs("CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ID", 1, "claude-{uid}", "CLAUDE_CODE_TMPDIR"),
    "codex": Signs("CODEX_THREAD_ID", "CODEX_THREAD_ID", 4),
    "gemini": Signs("GEMINI_CLI"),
    "opencode": Signs("OPENCODE", OUR_VARIABLE, 2),
    "kilo": Signs("KILO", OUR_VARIABLE, 3),  # it sets OPENCODE too
    "pi": Signs("PI_SESSION_ID", OUR_VARIABLE, 2),
    "copilot": Signs("COPILOT_AGENT_SESSION_ID", "COPILOT_AGENT_SESSION_ID", 2),
    "cursor": Signs(),
    "agents": Signs(),
}


def host_called(name: str) -> Host:
    package = f"boundrun.hosts.{name.replace('-', '_')}"
    __import__(package)
    host: Host = sys.modules[package].HOST
    return host


def hosts_with(module: str) -> list[Host]:
    """Those whose package has this module, such as `transcript`."""
    return [host for host in map(host_called, HOSTS) if host.has(module)]


def titles_with(module: str, conjunction: str = "or") -> str:
    return f" {conjunction} ".join(host.title for host in hosts_with(module))
