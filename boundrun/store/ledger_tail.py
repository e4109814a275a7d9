"""One conversation's net saving, kept up to date from the ledger's new lines alone."""

from __future__ import annotations

import os
import time

from boundrun.store import ledger, searched_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OPEN_FOR_S = 3 * 86400  # a day's file may still grow in another time zone


def net_bytes(conversation: str, state: dict[str, Any]) -> int:
    """`state` is empty at first, and is changed in place."""
    sizes = _sizes(state.get("first_day", ""))
    if not state or any(sizes.get(path, 0) < offset for path, offset in state["offsets"].items()):
        state.update(net=0, offsets={})
        sizes = _sizes("")
    offsets, name = state["offsets"], "".join(conversation.split())
    for path, size in sizes.items():
        if size > offsets.get(path, 0):
            try:
                with open(path, "rb") as file:
                    file.seek(offsets.get(path, 0))
                    new = file.read()
            except OSError:
                continue
            whole_lines = new[: new.rfind(b"\n") + 1]
            offsets[path] = offsets.get(path, 0) + len(whole_lines)
            state["net"] += _net(whole_lines.decode(errors="replace"), name)
    state["first_day"] = time.strftime("%Y-%m-%d", time.localtime(time.time() - _OPEN_FOR_S))
    state["offsets"] = {path: at for path, at in offsets.items() if os.path.basename(path) >= state["first_day"]}
    return int(state["net"])


def _sizes(first_day: str) -> dict[str, int]:
    folders = filter(os.path.isdir, (os.path.join(root, "ledger") for root in searched_folders()))
    paths = (os.path.join(folder, day) for folder in folders for day in os.listdir(folder) if day >= first_day)
    return {path: os.path.getsize(path) for path in paths}


def _net(text: str, conversation: str) -> int:
    net = 0
    for line in text.split("\n") if conversation in text else ():
        try:
            if conversation in line and line.startswith(ledger.FORMAT + "\t"):
                entry = ledger.Entry("", line.split("\t"))
                net += entry.baseline - entry.printed if entry.conversation == conversation else 0
        except ValueError:
            continue
    return net
