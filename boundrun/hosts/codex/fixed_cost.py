"""The instructions, skills and MCP servers that Codex loads in a folder."""

import os
import tomllib

from boundrun.hosts.codex import HOST
from boundrun.hosts.inventory import (
    Document,
    Extension,
    Inventory,
    cut,
    folders_down,
    front_matter,
    read,
    read_table,
    skills,
)
from boundrun.hosts.rows import table

_PROJECT_BYTES = 32 * 1024  # of all the project's instruction files together


def add_to(inventory: Inventory, project: str, folder: str) -> None:
    home = HOST.folder()
    folders = folders_down(project, folder)
    homes = [home, *(os.path.join(each, ".codex") for each in folders)]
    paths = [os.path.join(each, "config.toml") for each in homes]
    configs = {path: read_table(path, tomllib.loads, inventory) for path in paths}

    if users := _instructions_in(home, inventory):
        inventory.documents.append(Document(HOST.name, "instructions", *users))
    limits = [config.get("project_doc_max_bytes") for config in configs.values()]
    room = next((limit for limit in reversed(limits) if isinstance(limit, int)), _PROJECT_BYTES)
    for each in folders:
        if each != home and (found := _instructions_in(each, inventory)):
            loaded, rest = cut(found[1], room)
            room -= len(loaded.encode())
            inventory.documents.append(Document(HOST.name, "instructions", found[0], loaded, rest))

    places = homes + [os.path.join(each, ".agents") for each in (os.path.expanduser("~"), *folders)]
    for name, path, text in skills([os.path.join(place, "skills") for place in places], inventory):
        alias = front_matter(text, "name") or ""
        inventory.extensions.append(Extension(HOST.name, "skill", name, path, f"{alias or name}: {path}", alias))

    servers = {
        name: (path, table(server).get("enabled", True))
        for path, config in configs.items()
        for name, server in table(config.get("mcp_servers")).items()
    }
    inventory.extensions += [
        Extension(HOST.name, "mcp", name, path) for name, (path, is_on) in servers.items() if is_on
    ]


def _instructions_in(folder: str, inventory: Inventory) -> tuple[str, str] | None:
    for name in ("AGENTS.override.md", "AGENTS.md"):
        path = os.path.join(folder, name)
        if text := read(path, inventory):
            return path, text
    return None
