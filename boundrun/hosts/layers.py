"""A host's settings, which come in layers. They are only looked at: what does not parse counts as empty."""

import os
import sys
import tomllib
from collections.abc import Callable, Iterable
from typing import Any

from boundrun.base import jsonc
from boundrun.base.files import text_or_empty


class Layer:
    """`origin` is a file, or the flag or variable that gave the text."""

    def __init__(self, origin: str, table: dict[str, Any]) -> None:
        self.origin, self.table = origin, table

    def get(self, *keys: str) -> Any:
        value: Any = self.table
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def texts(self, *keys: str) -> list[str]:
        """The entries of a list."""
        entries = self.get(*keys)
        return [entry for entry in entries if isinstance(entry, str)] if isinstance(entries, list) else []


def json_layer(origin: str, text: str | None = None) -> Layer:
    return _layer(origin, text, jsonc.load)


def toml_layer(origin: str, text: str | None = None) -> Layer:
    return _layer(origin, text, tomllib.loads)


def _layer(origin: str, text: str | None, parse: Callable[[str], dict[str, Any]]) -> Layer:
    if text is None:
        text = text_or_empty(origin) if os.path.isfile(origin) else ""  # a project's link may lead to a device
    try:
        return Layer(origin, parse(text))
    except (ValueError, RecursionError):
        return Layer(origin, {})


def strongest(layers: Iterable[Layer], *keys: str) -> Any:
    """The value in the first layer that has one."""
    return next((value for layer in layers if (value := layer.get(*keys)) is not None), None)


def number_in(layers: Iterable[Layer], *keys: str) -> int | None:
    """The first that is a number at all."""
    values = (layer.get(*keys) for layer in layers)
    return next((int(value) for value in values if type(value) in (int, float) and abs(value) < sys.maxsize), None)
