"""The instructions, memory, skills and MCP servers that Claude Code loads in a folder."""

import json
import os
import re

from boundrun.base.folders import folder_from
from boundrun.hosts.claude_code import HOST
from boundrun.hosts.claude_code.locate import slug_of
from boundrun.hosts.inventory import (
    Document,
    Extension,
    Inventory,
    below,
    folders_down,
    front_matter,
    read,
    read_table,
    skills,
)
from boundrun.hosts.rows import table

_MEMORY_LINES = 200
_IMPORT_DEPTH = 5
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`", re.S | re.M)
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s#\0])+)")


def add_to(inventory: Inventory, project: str, folder: str) -> None:
    home = HOST.folder()
    seen: set[str] = set()
    for path in _instruction_files(home, project, folder):
        _add_with_imports(inventory, path, [], seen)
    _add_memory(inventory, home, project, folder)
    places = [home, *(os.path.join(each, ".claude") for each in folders_down(project, folder))]
    for name, path, text in skills([os.path.join(place, "skills") for place in places], inventory):
        is_hidden = front_matter(text, "disable-model-invocation") == "true"
        listing = "" if is_hidden else f"{name}: {front_matter(text, 'description') or ''}"
        inventory.extensions.append(
            Extension(HOST.name, "skill", name, path, listing, front_matter(text, "name") or "")
        )
    _add_servers(inventory, project, folder)


def _instruction_files(home: str, project: str, folder: str) -> list[str]:
    users = [os.path.join(home, "CLAUDE.md"), *below(home, "rules/**/*.md")]
    patterns = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md")
    found = [path for each in folders_down("/", folder) for pattern in patterns for path in below(each, pattern)]
    own = [path for path in found if path not in users]
    return users + (own or [os.path.join(each, "AGENTS.md") for each in folders_down(project, folder)])


def _add_with_imports(inventory: Inventory, path: str, importers: list[str], seen: set[str]) -> None:
    if os.path.realpath(path) in seen or (text := read(path, inventory)) is None:
        return
    seen.add(os.path.realpath(path))
    if importers:
        inventory.documents.append(Document(HOST.name, "import", path, text, imported_by=importers[-1]))
    elif "rules" in path.split(os.sep)[:-1] and front_matter(
        text, "paths"
    ):  # loaded only once a matching file is touched
        inventory.documents.append(Document(HOST.name, "instructions", path, "", text))
        return
    else:
        inventory.documents.append(Document(HOST.name, "instructions", path, text))
    if len(importers) < _IMPORT_DEPTH:
        for name in _IMPORT.findall(_CODE.sub(" ", text)):
            target = os.path.join(os.path.dirname(path), os.path.expanduser(name.replace("\\ ", " ")))
            if not os.path.exists(target):
                target = target.rstrip(".,;:!?)")
            _add_with_imports(inventory, os.path.normpath(target), [*importers, path], seen)


def _add_memory(inventory: Inventory, home: str, project: str, folder: str) -> None:
    places = [os.path.join(home, "projects", slug_of(each), "memory") for each in (folder, project)]
    memory = next(filter(os.path.isdir, places), places[-1])
    for path in below(memory, "**/*.md"):
        if (text := read(path, inventory)) is None:
            continue
        if path == os.path.join(memory, "MEMORY.md"):
            rest = "".join(text.split("\n", _MEMORY_LINES)[_MEMORY_LINES:])
            inventory.documents.append(Document(HOST.name, "memory", path, text[: len(text) - len(rest)], rest))
        else:
            inventory.documents.append(Document(HOST.name, "topic", path, "", text))


def _add_servers(inventory: Inventory, project: str, folder: str) -> None:
    users_path = os.path.join(folder_from("CLAUDE_CONFIG_DIR", "~"), ".claude.json")
    users = read_table(users_path, json.loads, inventory)
    sources = [(users_path, users)]
    for each in folders_down(project, folder):
        path = os.path.join(each, ".mcp.json")
        sources.append((path, read_table(path, json.loads, inventory)))
        sources.append((users_path, table(table(users.get("projects")).get(each))))
    paths = {name: path for path, source in sources for name in table(source.get("mcpServers"))}
    lists = [source.get(key) for _, source in sources for key in ("disabledMcpServers", "disabledMcpjsonServers")]
    disabled = [name for names in lists if isinstance(names, list) for name in names]
    inventory.extensions += [
        Extension(HOST.name, "mcp", name, path) for name, path in paths.items() if name not in disabled
    ]
