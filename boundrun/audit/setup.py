"""The set-up's fixed cost: what a host sends with every call before anyone has typed a word."""

import os
import re
import zlib
from typing import Any
from urllib.parse import unquote

from boundrun.base.masking import redacted
from boundrun.hosts.conversation import BYTES_PER_TOKEN, Conversation
from boundrun.hosts.inventory import Document, Extension, Inventory

_WORDS_IN_A_COPY = 10  # shorter stretches recur by chance
_EXCERPT_CHARS = 80
_WORD = re.compile(r"\w\S*")


def setup(inventory: Inventory, conversations: list[Conversation], earlier: dict[str, Any] | None) -> dict[str, Any]:
    """`earlier` is the last audit's `time` and its `entries`, as `snapshot` made them."""
    files = [_file(document) for document in inventory.documents]
    extensions = [_extension(extension, conversations) for extension in inventory.extensions]
    hosts = sorted({entry["host"] for entry in files + extensions})
    return {
        "basis": "estimated",
        "hosts": [
            {
                "host": host,
                "tokens": sum(entry["tokens"] or 0 for entry in files + extensions if entry["host"] == host),
                "conversations": sum(conversation.host == host for conversation in conversations),
            }
            for host in hosts
        ],
        "files": sorted(files, key=lambda entry: -entry["tokens"]),
        "memory_not_loaded": [
            _overflow(document)
            for document in inventory.documents
            if document.kind == "memory" and document.rest.strip()
        ],
        "unlinked_topics": _unlinked(inventory.documents),
        "skills": [entry for entry in extensions if entry["kind"] == "skill"],
        "mcp_servers": [entry for entry in extensions if entry["kind"] == "mcp"],
        "duplicates": _duplicates(inventory.documents, hosts),
        "drift": None if earlier is None else _drift(earlier, snapshot(inventory)),
        "unreadable": [{"path": path, "why": why} for path, why in inventory.unreadable.items()],
    }


def snapshot(inventory: Inventory) -> dict[str, list[int]]:
    """Each thing's tokens and checksum, under its host, kind and name. No text is kept."""
    texts = {f"{each.host} {each.kind} {each.path}": (each.loaded, each.rest) for each in inventory.documents}
    texts |= {f"{each.host} {each.kind} {each.name}": (each.listing or "", "") for each in inventory.extensions}
    return {key: [_tokens(loaded), zlib.crc32(_bytes(loaded + rest))] for key, (loaded, rest) in texts.items()}


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _tokens(text: str) -> int:
    return -(-len(_bytes(text)) // BYTES_PER_TOKEN)


def _file(document: Document) -> dict[str, Any]:
    return {
        "host": document.host,
        "kind": document.kind,
        "path": document.path,
        "tokens": _tokens(document.loaded),
        "tokens_not_loaded": _tokens(document.rest),
        "imported_by": document.imported_by,
    }


def _extension(extension: Extension, conversations: list[Conversation]) -> dict[str, Any]:
    """`used` is null where no transcript of the host was read: that is no evidence of disuse."""
    own = [conversation for conversation in conversations if conversation.host == extension.host]
    names = {_plain(f"{extension.kind}:{name}") for name in (extension.name, extension.alias) if name}
    return {
        "host": extension.host,
        "kind": extension.kind,
        "name": extension.name,
        "path": extension.path,
        "tokens": None if extension.listing is None else _tokens(extension.listing),
        "used": any(_plain(name) in names for conversation in own for name in conversation.used) if own else None,
    }


def _plain(name: str) -> str:
    """Hosts put underscores for a name's punctuation when they make tool names of it."""
    return re.sub(r"\W", "_", name.lower())


def _overflow(index: Document) -> dict[str, Any]:
    lines = index.rest.split("\n")
    entries = [line for line in lines if line.strip()]
    return {
        "path": index.path,
        "from_line": index.loaded.count("\n") + 1,
        "entries": len(entries),
        "tokens": _tokens(index.rest),
        "first": _excerpt(entries[0]),
    }


def _unlinked(documents: list[Document]) -> list[dict[str, Any]]:
    """Topic files that no chain of links reaches from a memory index or an instruction file."""
    waiting = [document for document in documents if document.kind == "topic"]
    reached = [document for document in documents if document.kind != "topic"]
    for source in reached:  # grows on the way
        text = unquote(source.loaded + source.rest)
        linked = [topic for topic in waiting if _links_to(text, os.path.basename(topic.path))]
        reached += linked
        waiting = [topic for topic in waiting if topic not in linked]
    return [{"path": topic.path, "tokens": _tokens(topic.rest)} for topic in waiting]


def _links_to(text: str, name: str) -> bool:
    stem = name.removesuffix(".md")
    pattern = rf"(?<![\w.-]){re.escape(name)}(?![\w-])|\[\[{re.escape(stem)}[\]|#]"
    return stem in text and re.search(pattern, text) is not None


def _duplicates(documents: list[Document], hosts: list[str]) -> list[dict[str, Any]]:
    """Text that one host is sent twice, however it is wrapped. Two hosts that are each sent it once pay no more."""
    found = []
    for host in hosts:
        seen: dict[tuple[str, ...], tuple[Document, int]] = {}
        for document in documents:
            if document.host == host:
                found += _copies_in(document, seen)
    return sorted(found, key=lambda copy: -copy["tokens"])


def _copies_in(document: Document, seen: dict[tuple[str, ...], tuple[Document, int]]) -> list[dict[str, Any]]:
    matches = list(_WORD.finditer(document.loaded))
    words = [match[0].lower() for match in matches]
    stretches: list[tuple[int, int, Document, int]] = []  # start, end, and where the first copy starts
    for index in range(len(words) - _WORDS_IN_A_COPY + 1):
        start, end = matches[index].start(), matches[index + _WORDS_IN_A_COPY - 1].end()
        source, offset = seen.setdefault(tuple(words[index : index + _WORDS_IN_A_COPY]), (document, start))
        if source is document and offset == start:
            continue
        if stretches and start <= stretches[-1][1]:
            start, _, source, offset = stretches.pop()
        stretches.append((start, end, source, offset))
    return [
        {
            "host": document.host,
            "path": document.path,
            "line": document.loaded.count("\n", 0, start) + 1,
            "same_as": source.path,
            "same_as_line": source.loaded.count("\n", 0, offset) + 1,
            "tokens": _tokens(document.loaded[start:end]),
            "text": _excerpt(document.loaded[start:end]),
        }
        for start, end, source, offset in stretches
    ]


def _excerpt(text: str) -> str:
    """Always masked: an import can pull in any file, and nobody needs a credential to recognise a passage."""
    return " ".join(redacted(text).split())[:_EXCERPT_CHARS]


def _drift(earlier: dict[str, Any], now: dict[str, list[int]]) -> dict[str, Any]:
    before: dict[str, list[int]] = earlier["entries"]
    changes: list[dict[str, Any]] = []
    for key in sorted(before.keys() | now.keys()):
        old, new = before.get(key), now.get(key)
        if old != new:
            host, kind, name = key.split(" ", 2)
            change = "added" if old is None else "removed" if new is None else "changed"
            tokens = (new[0] if new else 0) - (old[0] if old else 0)
            changes.append({"host": host, "kind": kind, "name": name, "change": change, "tokens": tokens})
    return {"since": earlier["time"], "changes": sorted(changes, key=lambda each: -abs(each["tokens"]))}
