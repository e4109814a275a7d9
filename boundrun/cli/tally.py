"""Enters what this process has printed in the ledger. In doubt a cost counts, and a saving does not."""

from __future__ import annotations

from boundrun.base import system
from boundrun.base.project import working_folder
from boundrun.capture import goes_to_a_file, is_diverted
from boundrun.cli.output import Printed
from boundrun.hosts import host_called, identity
from boundrun.store import ledger
from boundrun.store.record import Record


def goes_straight_to_a_model() -> bool:
    """Some hosts give a command a file or a terminal. With no sign of a host, only a pipe is taken for one."""
    host, variables = identity.current()[0], identity.variables()
    if goes_to_a_file() and not (host and host_called(host).gives_a_file):
        return False
    return not (is_diverted(variables) if variables else system.is_terminal(1))


def count_look(kind: str, record: Record) -> None:
    """What was printed about a run later. A filter behind us may drop some of it, which we cannot see."""
    if _may_reach_a_model():
        host, conversation = identity.current()
        cut = identity.cut_in_force(host or record.host, working_folder()) or identity.HIGHEST_CUT
        paid_by = Record(**vars(record) | {"conversation": conversation or record.conversation})
        ledger.note(kind, paid_by, printed=min(Printed.bytes, cut.size))


def count_read(folder: str, file_bytes: int) -> None:
    if _may_reach_a_model():
        record = Record(argv=["read"], cwd=folder, conversation=identity.current()[1])
        ledger.note(ledger.READ, record, file_bytes, Printed.bytes, Printed.bytes)


def _may_reach_a_model() -> bool:
    variables = identity.variables()
    return bool(variables) if system.is_terminal(1) else not (goes_to_a_file() and is_diverted(variables))
