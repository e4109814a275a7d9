"""JSON for modules that every run loads. `json` pulls in `re`, a third of a short run, so it waits until it is used."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def dumps(value: object) -> str:
    import json

    return json.dumps(value, default=str)


def loads(text: str) -> Any:
    """Like `json.loads`, except that nesting too deep for the parser is a ValueError too."""
    import json

    try:
        return json.loads(text.strip())
    except RecursionError:
        raise ValueError("JSON is nested too deeply") from None


def dumps_plain(value: object) -> str:
    """The same text as `dumps`, without the import for as long as no string needs an escape."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumps_plain(key)}: {dumps_plain(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(dumps_plain, value)) + "]"
    if isinstance(value, str):
        is_plain = value.isascii() and value.isprintable() and '"' not in value and "\\" not in value
        return f'"{value}"' if is_plain else dumps(value)
    return "null" if value is None else repr(value).lower()
