"""opencode's layers of settings, and the cut that they give."""

import os

from boundrun.base.project import find_upwards, folders_up
from boundrun.base.system import system_folder
from boundrun.hosts.client import Client
from boundrun.hosts.host import Cut, Host
from boundrun.hosts.layers import Layer, json_layer, number_in
from boundrun.hosts.opencode import CUT, HOST


def layers_of(client: Client, host: Host = HOST) -> list[Layer]:
    """The strongest first. A fork of the client has its own name in each place, and reads files of both names."""
    name = host.programs[0]

    def variable(ending: str) -> str:
        return os.environ.get(f"{name.upper()}_{ending}", "")

    def files_in(*folders: str) -> list[str]:
        names = [f"{stem}.{kind}" for stem in (HOST.name, name) for kind in ("jsonc", "json")]
        return [os.path.join(folder, each) for folder in folders if folder for each in names]

    start = client.called_in if client.arguments[:1] == ["serve"] else client.folder  # a server has many projects
    upwards = folders_up(start, find_upwards(start, ".git") or os.sep)
    if variable("DISABLE_PROJECT_CONFIG").lower() in ("1", "true"):
        upwards = []
    # Of these hidden folders, unlike the plain ones, the outer wins.
    holders = (os.path.expanduser("~"), *reversed(upwards))
    hidden = [os.path.join(folder, f".{program}") for folder in holders for program in host.programs]
    files = [
        *files_in(variable("CONFIG_DIR"), *hidden, *upwards),
        variable("CONFIG"),
        *files_in(host.folder()),
        host.folder("config.json"),
    ]
    managed = system_folder(f"/etc/{name}", f"/Library/Application Support/{name}", rf"C:\ProgramData\{name}")
    return [
        *map(json_layer, files_in(managed)),
        json_layer(f"{name.upper()}_CONFIG_CONTENT", variable("CONFIG_CONTENT")),
        *map(json_layer, dict.fromkeys(files)),
    ]


def cut_in(client: Client, host: Host = HOST) -> Cut:
    layers = layers_of(client, host)
    size, lines = (max(number_in(layers, "tool_output", key) or 0, 0) for key in ("max_bytes", "max_lines"))
    return CUT.but(size or CUT.size, lines)
