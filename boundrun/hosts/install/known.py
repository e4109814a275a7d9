"""The hosts that can be set up, and the state of each."""

import os

from boundrun.errors import UsageError
from boundrun.hosts.claude_code.setup import CLAUDE_CODE
from boundrun.hosts.codex.setup import CODEX
from boundrun.hosts.gemini.setup import GEMINI
from boundrun.hosts.install.changes import Changes
from boundrun.hosts.install.host import Host
from boundrun.hosts.install.instructions import AGENTS, COPILOT, CURSOR
from boundrun.hosts.install.scope import Scope
from boundrun.hosts.opencode.setup import OPENCODE

HOSTS = {host.name: host for host in (CLAUDE_CODE, CODEX, GEMINI, OPENCODE, COPILOT, CURSOR, AGENTS)}


def state_of(host: Host, scope: Scope) -> tuple[str, str]:
    """One of "set up", "not set up", "out of date" and "unreadable", and what `init` would change or cannot read."""
    try:
        changes = Changes(scope, host.plan(scope).edits)
    except UsageError as error:
        return "unreadable", str(error).removesuffix(". Nothing was changed")
    if not changes.is_installed:
        return "not set up", ""
    shims = []
    for change in changes.pending:
        if change.action == "change" or os.path.dirname(change.edit.path) != scope.own("bin"):
            return "out of date", change.edit.path
        shims.append(os.path.basename(change.edit.path))  # which programs are found depends on who asks
    return "set up", ", ".join(shims)
