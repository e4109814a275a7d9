"""Copilot CLI's sandbox holds its hooks too. It hides the home folder, and what is written there is thrown away."""

import os
import sys
from collections.abc import Iterator

import boundrun
from boundrun.base.files import is_within, with_tilde
from boundrun.base.folders import state_folder
from boundrun.hosts.copilot import HOST
from boundrun.hosts.layers import Layer
from boundrun.hosts.parts import Finding

_POLICY = ("sandbox", "userPolicy", "filesystem")
_ALWAYS_READABLE = ["/usr"]


def hindrances(users: Layer) -> Iterator[Finding]:
    if users.get("sandbox", "enabled") is not True:
        return
    writable = users.texts(*_POLICY, "readwritePaths")
    readable = [*_ALWAYS_READABLE, *writable, *users.texts(*_POLICY, "readonlyPaths")]
    installation = [sys.base_prefix, sys.prefix, os.path.dirname(os.path.dirname(boundrun.__file__))]
    missing = {
        "readonlyPaths": _not_within(readable, [HOST.folder("boundrun"), *installation]),
        "readwritePaths": _not_within(writable, [state_folder()]),
    }
    if lists := [f"{', '.join(paths)} to `{key}`" for key, paths in missing.items() if paths]:
        message = "the sandbox keeps boundrun from " + ("running" if missing["readonlyPaths"] else "keeping its logs")
        where = f"under `{'.'.join(_POLICY)}` in {with_tilde(users.origin)}"
        yield Finding("problem", message, f"{where}, add {' and '.join(lists)}; each folder must exist")


def _not_within(granted: list[str], needed: list[str]) -> list[str]:
    missing: list[str] = []
    for path in needed:
        if not any(is_within(path, os.path.expanduser(folder)) for folder in (*granted, *missing)):
            missing.append(path)
    return missing
