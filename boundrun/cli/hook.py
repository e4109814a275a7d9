"""The entry that hosts call: one JSON payload on stdin, and a JSON reply or nothing. It exits 0 whatever happens."""

import os

from boundrun import jsontext
from boundrun.cli.output import emit, emit_json
from boundrun.hosts.payload import Payload

MOST_INPUT_BYTES = 256 << 20
_HOSTS = ("claude-code", "codex", "gemini", "opencode")
_GEMINI_EVENTS = ("BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "PreCompress")
_HELP = f"""usage: boundrun hook [{"|".join(_HOSTS)}]

{__doc__}
`boundrun init` sets it up, and `boundrun doctor` shows its faults.

examples:
  boundrun hook gemini < payload.json
"""


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]) or os.isatty(0):
        emit(_HELP)
        return 0
    host = arguments[0] if arguments else ""
    try:
        with open(0, "rb", closefd=False) as file:
            data = file.read(MOST_INPUT_BYTES + 1)
        if len(data) > MOST_INPUT_BYTES:
            raise ValueError(f"the payload is larger than {MOST_INPUT_BYTES >> 20} MB")
        payload = Payload(jsontext.loads(data.decode("utf-8-sig", "replace")))
        host = host or _sender(payload)
        if host not in _HOSTS:
            raise ValueError(f"unknown host {host!r}")
        payload.text("hook_event_name")
        if reply := __import__(f"boundrun.hosts.{host.replace('-', '_')}.hooks", fromlist=["answer"]).answer(payload):
            emit_json(reply)
    except Exception as error:
        from boundrun.hosts import faults

        faults.record(host, error)
    return 0


def _sender(payload: Payload) -> str:
    event, transcript = str(payload.get("hook_event_name")), os.path.basename(str(payload.get("transcript_path")))
    if "." in event:
        return "opencode"
    if event in _GEMINI_EVENTS or transcript.startswith("session-"):
        return "gemini"
    return "codex" if payload.get("turn_id") or transcript.startswith("rollout-") else "claude-code"
