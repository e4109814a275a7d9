"""One table of a TOML file that a person wrote. Comments and layout stay."""

import re
from typing import Any

import tomlkit


def entries(text: str, table: tuple[str, str]) -> dict[str, Any]:
    value: Any = tomlkit.parse(text).unwrap()
    for key in table:
        value = value.get(key, {})
        if not isinstance(value, dict):
            raise ValueError(f"{'.'.join(table)} is not a table")
    return dict(value)


def put(text: str, table: tuple[str, str], name: str, value: str | None) -> str:
    """None deletes the entry, and the tables that this leaves empty."""
    if entries(text, table).get(name) == value:
        return text
    document: Any = tomlkit.parse(text)
    outer, inner = table
    if value is None:
        del document[outer][inner][name]
        if not document[outer][inner]:
            del document[outer][inner]
        if not document[outer]:
            del document[outer]
    elif outer not in document:
        document[outer] = {inner: {name: value}}
    elif inner not in document[outer]:
        inline = tomlkit.inline_table()
        inline[name] = value
        document[outer][inner] = inline
    else:
        document[outer][inner][name] = value
    edited = tomlkit.dumps(document)
    return re.sub(r"\r?\n", "\r\n", edited) if text.count("\r\n") == text.count("\n") > 0 else edited
