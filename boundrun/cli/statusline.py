"""The status line: context fill, quality, compactions, the last run and the net saving.

It reads the client's JSON on stdin, and exits 0 whatever that holds.
"""

from __future__ import annotations

import os

from boundrun.base import system
from boundrun.base.text import fit, printable
from boundrun.cli.output import emit, emit_json
from boundrun.hosts import HOSTS, host_called
from boundrun.hosts.payload import Payload
from boundrun.hosts.rows import parse
from boundrun.statusline.figures import figures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.cli.arguments import Parser
    from boundrun.hosts.host import Host

_EXAMPLES = """\
  boundrun init {host}
  boundrun statusline --json < payload.json
"""
_MOST_INPUT_BYTES = 16 << 20
_MOST_NAME_BYTES = 40
_BANDS = ((50, "green"), (70, "yellow"), (80, "orange"), (101, "red"))
_COLOURS = {"green": "32", "yellow": "33", "orange": "38;5;208", "red": "31"}


def _host() -> Host:
    """Only one has a status line, so its command names none."""
    return next(host for host in map(host_called, HOSTS) if host.has("status"))


def parser() -> Parser:
    from boundrun.cli.arguments import Parser

    return Parser("statusline", __doc__, _EXAMPLES.format(host=_host().name))


def main(arguments: list[str]) -> int:
    as_json = arguments == ["--json"] or bool(arguments and parser().parse_args(arguments).json)
    if system.is_terminal(0):
        emit(parser().format_help())
        return 0
    try:
        with open(0, "rb", closefd=False) as file:
            payload = Payload(parse(file.read(_MOST_INPUT_BYTES)))
        settings = payload.settings()
        if as_json or settings.statusline:
            found = figures(_host(), _host().module("status").gauge_in(payload), settings)
            found["band"] = None if found["fill"] is None else next(b for below, b in _BANDS if found["fill"] < below)
            if as_json:
                emit_json(found)
            else:  # the client draws colours, although stdout is a pipe
                emit(_line(found, colour=not os.environ.get("NO_COLOR")) + "\n")
    except Exception as error:
        from boundrun.store import faults

        faults.record(_host().name, error)
    return 0


def _line(found: dict[str, Any], colour: bool) -> str:
    fill = "context --" if found["fill"] is None else f"context {found['fill']}%"
    parts = [_name(found["model"])] if found["model"] else []
    parts.append(f"\x1b[{_COLOURS[found['band']]}m{fill}\x1b[0m" if colour and found["band"] else fill)
    if found["quality"] is not None:
        parts.append(f"quality {found['quality']}")
        parts.append(f"{found['compactions']} compaction{'s' * (found['compactions'] != 1)}")
    if run := found["last_run"]:
        parts.append(f"{_name(run['command'])}: {_name(run['status'])}")
    if run or found["net_tokens"]:
        parts.append(f"net saving {_rounded(found['net_tokens'] or 0)} tokens")
    return " | ".join(parts)


def _name(text: str) -> str:
    return fit(printable(text[:1000]), _MOST_NAME_BYTES)


def _rounded(tokens: int) -> str:
    if abs(tokens) < 1000:
        return str(tokens)
    return f"{tokens / 1000:.1f}k" if abs(tokens) < 999_950 else f"{tokens / 1e6:.1f}M"
