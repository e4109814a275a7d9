"""What the status line and the nudge remember of a conversation. It holds counts and digests, never its text."""

from __future__ import annotations

import os
import zlib
from hashlib import blake2b

from boundrun.base import files, jsontext
from boundrun.base.folders import state_folder
from boundrun.store.journal import Locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
_FOLDER = "gauges"
DAY_S = 86400
_PER_NEW_FILE = 8


def digest(value: str | bytes) -> str:
    data = value.encode(errors="surrogatepass") if isinstance(value, str) else value
    return blake2b(data, digest_size=8).hexdigest()


def _path(conversation: str, part: str) -> str:
    return os.path.join(state_folder(), _FOLDER, f"{digest(conversation)}.{part}")


def sealed(version: int, body: bytes) -> bytes:
    """With a first line that gives the format's version and shows damage."""
    return b"%d %08x\n%s" % (version, zlib.crc32(body), body)


def unsealed(version: int, data: bytes) -> bytes:
    """Empty if it is damaged or of another format."""
    body = data.partition(b"\n")[2]
    return body if data == sealed(version, body) else b""


class Held:
    """One part of a conversation's state, held against every other boundrun.

    `data` is empty if the file is new, damaged or of another format, or if the state folder cannot be written.
    """

    def __init__(self, conversation: str, part: str, keep_days: float) -> None:
        self._path, self._keep_days = _path(conversation, part), keep_days
        self._lock: Locked | None = None
        self._body = b""
        self.data: dict[str, Any] = {}

    def __enter__(self) -> Held:
        try:
            self._lock = Locked(self._path).__enter__()
            with open(self._path, "rb") as file:
                stored = file.read()
        except OSError:
            return self
        if body := unsealed(FORMAT, stored):
            self._body, self.data = body, jsontext.loads(body.decode())
        elif not stored:  # a new conversation pays for a few old ones, but for none that may be going on
            sweep(max(self._keep_days, 1), _PER_NEW_FILE)
        return self

    def __exit__(self, *_: object) -> None:
        if self._lock:
            self._lock.__exit__()

    def save(self) -> bool:
        """The last thing to do while holding it. Returns whether `data` is on the disk."""
        body = jsontext.dumps(self.data).encode()
        try:
            if self._lock and body != self._body:
                files.replace(self._path, sealed(FORMAT, body))
        except OSError:
            return False
        return self._lock is not None


def sweep(keep_days: float, most: int | None = None) -> None:
    files.remove_older(os.path.join(state_folder(), _FOLDER), keep_days * DAY_S, most)
