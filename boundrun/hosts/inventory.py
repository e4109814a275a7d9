"""A host's instructions, skills and servers, and the ways to find them. Nothing is written, and no server started."""

import glob
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from boundrun.base.errors import reason
from boundrun.hosts.rows import table

_MAX_CHARS = 1 << 26
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*$", re.S | re.M)


@dataclass(frozen=True)
class Document:
    host: str
    kind: Literal["instructions", "import", "memory", "topic"]
    path: str
    loaded: str  # the part that goes with every call
    rest: str = ""  # the part that is past the host's limit, or read only on demand
    imported_by: str | None = None


@dataclass(frozen=True)
class Extension:
    """A skill or an MCP server. Of a server it holds only the name: its arguments and variables may be secret."""

    host: str
    kind: Literal["skill", "mcp"]
    name: str
    path: str
    listing: str | None = None  # what the model is told of it; a server's tools are known only to the server
    alias: str = ""


@dataclass
class Inventory:
    documents: list[Document] = field(default_factory=list)
    extensions: list[Extension] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # why, by path


def read(path: str, inventory: Inventory) -> str | None:
    """None for what is not a regular file, and for one that cannot be read, which is noted."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(_MAX_CHARS)
    except OSError as error:
        inventory.unreadable[path] = reason(error)
        return None


def read_table(path: str, loads: Callable[[str], object], inventory: Inventory) -> dict[str, Any]:
    text = read(path, inventory)
    try:
        return table(loads(text)) if text else {}
    except (ValueError, RecursionError):  # the parser's own message may quote a secret
        inventory.unreadable[path] = "its syntax is not valid"
        return {}


def below(folder: str, pattern: str) -> list[str]:
    names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))
    return [os.path.join(folder, name.replace("/", os.sep)) for name in names]


def folders_down(top: str, folder: str) -> list[str]:
    """From `top` to the folder, both included."""
    parent = os.path.dirname(folder)
    return [folder] if folder in (top, parent) else [*folders_down(top, parent), folder]


def front_matter(text: str, key: str) -> str | None:
    """One field of a Markdown file's heading, with its continuation lines."""
    heading = _FRONT_MATTER.match(text)
    found = heading and re.search(rf"^{key}:[ \t]*(?:[>|][+-]?$)?(.*(?:\n[ \t-].*)*)", heading[1], re.M)
    return " ".join(found[1].split()).strip("\"'") if found else None


def skills(folders: list[str], inventory: Inventory) -> Iterator[tuple[str, str, str]]:
    """Each skill's folder name, path and text, once however many links lead to it."""
    paths = {os.path.realpath(path): path for folder in folders for path in below(folder, "*/SKILL.md")}
    for path in paths.values():
        if (text := read(path, inventory)) is not None:
            yield os.path.basename(os.path.dirname(path)), path, text


def cut(text: str, size: int) -> tuple[str, str]:
    """The first `size` bytes, and the rest."""
    head = text.encode()[: max(0, size)].decode(errors="ignore")
    return head, text[len(head) :]
