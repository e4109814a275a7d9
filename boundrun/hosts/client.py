"""The running client, whose settings depend on where and how it was started."""

from __future__ import annotations

import os
from contextlib import suppress

from boundrun.base.project import find_upwards, project_of
from boundrun.hosts import HOSTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from boundrun.hosts.host import Host

_NAMING_WORDS = 4  # `node --flag --flag PROGRAM`


class Client:
    """`folder` is where it was started, `arguments` its command line, and `called_in` the folder of the call."""

    def __init__(self, folder: str, arguments: Sequence[str] = (), called_in: str = "") -> None:
        self.folder, self.arguments, self.called_in = folder, arguments, called_in or folder

    @property
    def project(self) -> str:
        return project_of(self.folder)

    def option(self, *names: str, takes_many: bool = False) -> list[str]:
        """Each value that was given for an option of these names."""
        values, is_open = [], False
        for word in self.arguments:
            name, equals, value = word.partition("=")
            if word == "--":
                break
            if name in names:
                values += [value] * bool(equals)
                is_open = not equals
            elif is_open and not word.startswith("-"):
                values.append(word)
                is_open = takes_many
            else:
                is_open = False
        return values

    def path(self, given: str) -> str:
        return os.path.join(self.folder, os.path.expanduser(given))


def client_of(host: Host, folder: str) -> Client:
    """The nearest ancestor that lacks this call's mark, if it is the host's program.

    A sandbox may hide it. Then its flags are unknown, and it is taken to have started in the nearest folder of the
    project that has settings of the host's.
    """
    import psutil

    mark = HOSTS[host.name].mark
    with suppress(psutil.Error, OSError):
        process = psutil.Process().parent()
        while process and mark in os.environ and process.environ().get(mark) == os.environ[mark]:
            process = process.parent()
        argv = process.cmdline() if process else []
        if process and any(os.path.basename(word).startswith(host.programs) for word in argv[:_NAMING_WORDS]):
            return Client(process.cwd() or folder, argv[1:], folder)
    project = project_of(folder)
    holders = (find_upwards(folder, f".{program}", stop=project) for program in host.programs)
    return Client(next(filter(None, holders), project))
