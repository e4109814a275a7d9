"""Whether the client is new enough. An older one would run commands unwrapped, and say nothing."""

import os
import re
import subprocess
import tempfile

from boundrun.base.files import with_tilde
from boundrun.capture import on_path
from boundrun.hosts.host import Host
from boundrun.hosts.parts import Finding

_TIMEOUT_S = 20  # a client written for Node takes seconds on a cold disk
_XDG = [f"XDG_{kind}_HOME" for kind in ("CONFIG", "DATA", "STATE", "CACHE")]


def version_finding(host: Host) -> Finding | None:
    if not host.least_version:
        return None
    needed = f"{host.title} {host.least_version} or later is needed"
    program = next(filter(None, map(on_path, host.programs)), None)
    if not program or not (version := _version_of(host, os.path.abspath(program))):
        return Finding(
            "note", f"{needed}; {'the one on PATH did not tell its version' if program else 'none is on PATH'}"
        )
    if _numbers(version) >= _numbers(host.least_version):
        return Finding("ok", f"{needed}, and {version} is installed")
    message = f"{needed}, but {with_tilde(program)} is {version}, in which commands go unwrapped"
    return Finding("problem", message, f"upgrade {host.title}")


def _version_of(host: Host, program: str) -> str | None:
    """Clients write to their folder even for this, so it is given an empty one."""
    moved = _XDG if host.home_variable in _XDG else [host.home_variable]
    with tempfile.TemporaryDirectory(prefix="boundrun-version-", ignore_cleanup_errors=True) as folder:
        try:
            printed = subprocess.run(
                [program, "--version"],
                env={**os.environ, **dict.fromkeys(moved, folder)},
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=True,
                timeout=_TIMEOUT_S,
            ).stdout
        except (OSError, subprocess.SubprocessError):
            return None
    found = re.search(r"(?<!\d)\d+\.\d+\.\d+", printed.decode(errors="replace"))
    return found[0] if found and any(_numbers(found[0])) else None  # a build from source says 0.0.0


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]
