"""The copy of the output that `--tee` streams to stderr."""

from boundrun.base.files import CHUNK_BYTES, write_all
from boundrun.base.keyblock import unclosed_key


class Tee:
    """Raw, or under `redact` masked: then only whole lines and key blocks pass, since half a credential is missed."""

    def __init__(self, redact: bool) -> None:
        self._redact = redact
        self._held = b""
        self._heard = True

    def write(self, data: bytes) -> None:
        if not self._redact:
            self._send(data)
            return
        held = self._held + data
        end = held.rfind(b"\n", 0, len(held) - len(unclosed_key(held))) + 1
        if len(held) - end > CHUNK_BYTES:
            end = len(held)
        self._held = held[end:]
        self._send_redacted(held[:end])

    def finish(self) -> None:
        self._send_redacted(self._held)

    def _send_redacted(self, data: bytes) -> None:
        if data:
            from boundrun.base.clean import clean_lines

            self._send("\n".join(clean_lines(data, redact=True)).encode())

    def _send(self, data: bytes) -> None:
        try:
            if self._heard:
                write_all(2, data)
        except OSError:
            self._heard = False
