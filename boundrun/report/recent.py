"""The latest runs in the store, each summarised again from its log, with credentials masked."""

import shlex
from itertools import islice

from boundrun.base.errors import UsageError, reason
from boundrun.base.files import is_within
from boundrun.base.settings import Settings
from boundrun.base.words import duration
from boundrun.report.runs import Run
from boundrun.runner.closing import status
from boundrun.runner.digest import Output, digest
from boundrun.store import find
from boundrun.store.reading import Log
from boundrun.store.record import Record

MOST_RUNS = 15


def recent_runs(
    settings: Settings, since: float | None, until: float | None, project: str | None
) -> tuple[list[Run], bool]:
    """Newest first, and whether there are older ones."""
    wanted = (
        record
        for record in find.listed("all")
        if (since is None or record.started >= since)
        and (until is None or record.started <= until)
        and (project is None or is_within(record.cwd, project))
    )
    records = list(islice(wanted, MOST_RUNS + 1))
    settings = settings.but(redact=True, quiet=False, problems=[], budget=min(settings.budget, Settings.budget))
    return [_run(record, settings) for record in records[:MOST_RUNS]], len(records) > MOST_RUNS


def _run(record: Record, settings: Settings) -> Run:
    try:
        with Log(record) as log:
            record.bytes = log.size
            summary = digest(Output(record, settings, log.chunks)).text
    except (UsageError, OSError) as error:
        summary = f"[boundrun] {reason(error)}"
    return Run(
        id=record.id,
        command=shlex.join(record.masked().argv),
        started=record.started,
        status=status(record),
        passed=record.passed,
        duration="" if record.duration_s is None else duration(float(record.duration_s)),
        summary=summary,
    )
