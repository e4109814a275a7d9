"""A transcript's lines, also after its host or its user has compressed it."""

from __future__ import annotations

import errno
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MODULES = {".zst": _ZSTD, ".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_BUFFER_BYTES = 1 << 18


def plain_name(path: str) -> str:
    stem, suffix = os.path.splitext(path)
    return stem if suffix in _MODULES else path


def lines_of(path: str) -> Generator[bytes]:
    """Raises OSError for a damaged file too, after the lines that came before the damage."""
    module = _MODULES.get(os.path.splitext(path)[1])
    if module is None:
        with open(path, "rb", buffering=_BUFFER_BYTES) as file:
            yield from file
        return
    from importlib import import_module

    try:
        with import_module(module).open(path, "rb") as file:
            yield from file
    except OSError:
        raise
    except Exception as error:  # each format has errors of its own, and Python can be built without one
        raise OSError(errno.EIO, f"cannot be decompressed: {error}") from error
