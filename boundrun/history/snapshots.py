"""The snapshots of stored runs: kept beside the record, and made again from the log when they are missing."""

from __future__ import annotations

from boundrun.base import files, jsontext
from boundrun.history.failures import Snapshot, from_data, snapshot_of
from boundrun.rules.catalogue import Catalogue
from boundrun.store.reading import Log
from boundrun.store.record import Record, failures_path
from boundrun.summary.analysis import analyse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings


def load(record: Record, settings: Settings) -> Snapshot:
    try:
        with open(failures_path(record.root, record.id), "rb") as file:
            return from_data(jsontext.loads(file.read().decode()))
    except (OSError, ValueError):
        pass
    with Log(record) as log:
        catalogue = Catalogue(settings, record.argv, record.handler)
        redact = settings.redact or record.redact
        analysis = analyse(log.chunks(), catalogue, exit=record.exit, cut_short=record.cut_short, redact=redact)
    return snapshot_of(analysis, record.argv)


def save(record: Record, snapshot: Snapshot) -> None:
    files.replace(failures_path(record.root, record.id), jsontext.dumps(snapshot.as_data()).encode())
