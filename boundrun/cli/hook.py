"""The entry that hosts call: one JSON payload on stdin, and a JSON reply or nothing. It exits 0 whatever happens."""

from boundrun.base import jsontext, system
from boundrun.cli.output import emit, emit_json
from boundrun.hook.answer import reply_to
from boundrun.hosts import HOSTS, host_called, hosts_with
from boundrun.hosts.payload import Payload

MOST_INPUT_BYTES = 256 << 20
_HELP = f"""usage: boundrun hook [{{names}}]

{__doc__}
`boundrun init` sets it up, and `boundrun doctor` shows its faults.

examples:
  boundrun hook {{first}} < payload.json
"""


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]) or system.is_terminal(0):
        names = [host.name for host in hosts_with("hooks")]
        emit(_HELP.format(names="|".join(names), first=names[0]))
        return 0
    host = arguments[0] if arguments else ""
    try:
        with open(0, "rb", closefd=False) as file:
            data = file.read(MOST_INPUT_BYTES + 1)
        if len(data) > MOST_INPUT_BYTES:
            raise ValueError(f"the payload is larger than {MOST_INPUT_BYTES >> 20} MB")
        payload = Payload(jsontext.loads(data.decode("utf-8-sig", "replace")))
        host = host or _sender(payload)
        if host not in HOSTS or not host_called(host).has("hooks"):
            raise ValueError(f"unknown host {host!r}")
        payload.text("hook_event_name")
        if reply := reply_to(host_called(host), payload, _command_in):
            emit_json(reply)
    except Exception as error:
        from boundrun.store import faults

        faults.record(host, error)
    return 0


def _command_in(arguments: list[str]) -> list[str]:
    from boundrun.cli.run import command_in

    return command_in(arguments)


def _sender(payload: Payload) -> str:
    """The last that claims it, else the first of the table."""
    hosts = hosts_with("hooks")
    return next((host for host in reversed(hosts) if host.module("hooks").is_its(payload)), hosts[0]).name
