"""Claude Code's layers of settings, and the cut that they give."""

import os

from boundrun.base.files import matching
from boundrun.base.project import main_tree_of
from boundrun.base.system import system_folder
from boundrun.hosts.claude_code import CUT, HOST
from boundrun.hosts.client import Client
from boundrun.hosts.host import Cut
from boundrun.hosts.layers import Layer, json_layer, number_in

LOCAL_FILE, SHARED_FILE = ".claude/settings.local.json", ".claude/settings.json"
_LEAST_SETTING, _MOST_SETTING = 4000, 128_000  # the client clamps `bashOutputMaxChars` to these


def administered_layers() -> list[Layer]:
    managed = system_folder(
        "/etc/claude-code", "/Library/Application Support/ClaudeCode", r"C:\Program Files\ClaudeCode"
    )
    files = [
        HOST.folder("remote-settings.json"),
        *reversed(matching(managed, "managed-settings.d/*.json")),
        os.path.join(managed, "managed-settings.json"),
    ]
    return list(map(json_layer, files))


def layers_of(client: Client) -> list[Layer]:
    """The strongest first. The local file is also read from the repository's main work tree, the shared one is not."""
    flagged = [
        json_layer("--settings", given) if given.lstrip().startswith("{") else json_layer(client.path(given))
        for given in client.option("--settings")[-1:]
    ]
    sources = {
        "local": [os.path.join(folder, LOCAL_FILE) for folder in (main_tree_of(client.project), client.folder)],
        "project": [os.path.join(client.folder, SHARED_FILE)],
        "user": [HOST.folder("settings.json")],
    }
    chosen = client.option("--setting-sources")
    files = [path for name, paths in sources.items() if not chosen or name in chosen[-1] for path in paths]
    return [*administered_layers(), *flagged, *map(json_layer, dict.fromkeys(files))]


def cut_in(client: Client) -> Cut:
    """The setting moves the cut both ways. The variable, which it replaces, can only lower it."""
    variable = os.environ.get("BASH_MAX_OUTPUT_LENGTH", "").strip()
    size = min(CUT.size, int(variable) or CUT.size) if variable.isdecimal() else CUT.size
    if (setting := number_in(layers_of(client), "bashOutputMaxChars")) and setting > 0:
        size = min(max(setting, _LEAST_SETTING), _MOST_SETTING)
    return Cut(size, min(size, CUT.if_failed), preview=min(size, CUT.preview), picture=CUT.picture)
