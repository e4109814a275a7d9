"""The copy of the output that `--tee` streams to stderr."""

from boundrun.base.files import write_all
from boundrun.base.lead import lead_in

_LONGEST_LINE = 1 << 20  # of a longer one, the start passes


class Tee:
    """Raw, or under `redact` masked: then only whole lines pass, since half a credential is missed."""

    def __init__(self, redact: bool) -> None:
        self._redact = redact
        self._held = self._lead = b""
        self._heard = True
        self.sent = 0

    def write(self, data: bytes) -> None:
        if not self._redact:
            self._send(data)
            return
        held = self._held + data
        end = held.rfind(b"\n") + 1
        self._send_redacted(held[:end])
        self._held = held[end:][:_LONGEST_LINE]

    def finish(self) -> None:
        self._send_redacted(self._held)

    def _send_redacted(self, data: bytes) -> None:
        if data:
            from boundrun.base.clean import clean_lines

            self._send("\n".join(clean_lines(data, True, self._lead)).encode())
            self._lead = lead_in(self._lead + data)

    def _send(self, data: bytes) -> None:
        try:
            if self._heard:
                write_all(2, data)
                self.sent += len(data)
        except OSError:
            self._heard = False
