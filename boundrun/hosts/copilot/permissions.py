"""Copilot CLI's rules that deny commands. A user can give them only as flags."""

import re

from boundrun.hosts.client import client_of
from boundrun.hosts.copilot import HOST
from boundrun.hosts.permissions import Decision, Permission, by_glob

_FLAG = "--deny-tool"


def permissions_in(folder: str) -> list[Permission]:
    given = ",".join(client_of(HOST, folder).option(_FLAG, takes_many=True))
    return [
        Permission(Decision.DENY, rule[0], _FLAG, by_glob(_glob_of(rule[1])))
        for rule in re.finditer(r"\bshell\(([^)]+)\)?", given)
    ]


def _glob_of(command: str) -> str:
    """With `:*` or without, a rule is about a program or a subcommand, whatever its arguments."""
    return command.removesuffix(":*").replace("[", "[[]") + " *"
